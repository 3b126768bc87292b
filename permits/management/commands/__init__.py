"""Commands that check and import plan data, with no case."""
