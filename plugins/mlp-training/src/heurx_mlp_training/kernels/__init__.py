"""The compiled side: a network on its rows, in single precision, with rows innermost."""
