"""Whether the Chapter applies (15-8-4): the questionnaire, and the Building Inspector's determination."""
