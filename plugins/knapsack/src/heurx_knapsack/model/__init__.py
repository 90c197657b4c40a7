"""What is worked out once about an instance, for every run on it."""
