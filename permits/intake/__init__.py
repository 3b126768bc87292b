"""Filing, online or on paper, and correcting what was filed."""
