"""The case file that an application, a violation and an appeal each own."""
