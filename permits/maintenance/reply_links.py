"""The signed links on notices, with which someone who has no account reports to the Village."""
