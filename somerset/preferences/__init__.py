"""A person's own page: the morning digest, the calendar feed and API tokens."""
