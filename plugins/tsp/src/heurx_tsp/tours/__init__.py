"""The compiled side of an instance: metrics, and the tour that moves work on."""
