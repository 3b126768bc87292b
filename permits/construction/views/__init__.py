"""The pages of a site under construction, and the Village's rain readings."""
