"""The packing that a run works on."""
