"""Acts: declaring them, the wrapper that they run in, their pages, and taking them back."""
