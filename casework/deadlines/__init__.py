"""The office calendar, day counting, deadlines and the sweep."""
