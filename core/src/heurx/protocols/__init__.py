"""The roles. Problems and searches meet here and nowhere else."""
