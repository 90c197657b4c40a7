"""Encodings, and the generic components that let a cost function alone use every search."""
