"""A study file, read and checked: what is to be run."""
