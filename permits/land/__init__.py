"""Parcels and other map layers, and where each site and practice is."""
