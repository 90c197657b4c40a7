"""Incremental evaluation: expressions become kernels, whose code is generated and whose data is in arrays."""
