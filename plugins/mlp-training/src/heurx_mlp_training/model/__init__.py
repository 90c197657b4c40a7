"""A trained network with its preprocessing. It predicts with numpy alone."""
