"""`Space`: named members of several encodings, searched through those encodings' own moves."""
