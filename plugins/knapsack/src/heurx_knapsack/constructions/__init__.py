"""First packings."""
