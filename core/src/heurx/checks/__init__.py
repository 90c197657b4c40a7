"""Tests of components against the contracts of their roles."""
