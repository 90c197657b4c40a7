"""The moves of each encoding, without prices. Give one a `delta`, and it is a neighbourhood."""
