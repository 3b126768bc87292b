"""The forms of inspections, each in a file that is named like its acts'."""
