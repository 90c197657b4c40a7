"""Problems that are only a cost function over an encoding."""
