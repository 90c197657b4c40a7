"""Chooses the tests, runs them, and says what they allow."""
