"""The Chapter in plain words, on pages that its citations link to."""
