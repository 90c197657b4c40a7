"""Expressions: how they are built and checked, and their plain numpy evaluation."""

# Its methods and the modules that build expressions need each other, so it must be the first to load.
from . import expression as expression
