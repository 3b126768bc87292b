"""Background jobs, each of which waits in a row for the worker and shows its progress."""
