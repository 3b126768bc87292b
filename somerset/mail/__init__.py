"""Today's mail: everything that waits to be posted, printed as one stack."""
