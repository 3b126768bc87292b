"""Signing a site off, and who looks after it from then on."""
