from .nearby import candidate_lists as candidate_lists
