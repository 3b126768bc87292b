"""The Office page, with a new portal's setup, the account codes and the blank application."""
