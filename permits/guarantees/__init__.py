"""Financial guarantees (15-8-11)."""
