"""What searches get from a model: a working solution, moves, penalties and temperatures."""
