"""Importing the Village's old register, ponds, agreements and guarantees."""
