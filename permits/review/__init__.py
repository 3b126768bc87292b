"""Review (15-8-8(c)): findings, comments, requests for information and the clocks."""
