"""The portal's speed and memory at the size of a statewide service."""
