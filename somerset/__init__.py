"""The storm water permit portal of the Village of Somerset."""
