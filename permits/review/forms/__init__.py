"""The forms of the review's acts."""
