"""The pages that show several of a permit's subjects together."""
