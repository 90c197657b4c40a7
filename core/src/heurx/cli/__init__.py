"""The command line. Commands register through a hook, and are imported only when they are used."""
