"""The portal's recomputation of a plan: running it, keeping it and showing it."""
