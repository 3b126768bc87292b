"""Review (15-8-8(c)): findings, the checklist, comments and requests for information."""
