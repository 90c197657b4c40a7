"""Takes a design to a store: plans its runs, and has the missing ones made."""
