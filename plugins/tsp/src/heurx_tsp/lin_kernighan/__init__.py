"""The variable-depth neighbourhood of Lin and Kernighan (1973)."""
