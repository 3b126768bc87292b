"""Long work, which waits in a row for the worker and shows its progress."""
