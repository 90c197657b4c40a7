"""The SQLite file of a study, which only ever grows."""
