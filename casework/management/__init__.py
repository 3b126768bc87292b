"""Management commands for what every case shares."""
