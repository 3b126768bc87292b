"""Sample people and cases, made through the real acts."""
