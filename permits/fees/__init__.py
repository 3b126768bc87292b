"""The application fee (15-8-12). How much it is, and when it counts as paid, are in `calculation`."""
