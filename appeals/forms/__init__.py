"""The forms of an appeal's acts, and of the Plan Commission's settings."""
