"""What must come before a permit is issued."""
