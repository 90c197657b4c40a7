"""A comparison as tables of plain text, and those as terminal output, Markdown or LaTeX."""
