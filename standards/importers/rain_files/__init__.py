"""The layouts of rain files, and what their figures mean."""
