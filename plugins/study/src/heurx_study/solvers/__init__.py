"""Outside solvers: commands and Python functions that take part in a study beside heurx's searches."""
