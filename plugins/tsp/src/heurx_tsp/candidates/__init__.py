"""Candidate lists: for each city, the few others that it is worth trying to join it to."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
