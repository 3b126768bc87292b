"""The standards of Chapter 15-8 as plain Python: no models, no requests, no clock."""
