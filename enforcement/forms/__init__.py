"""The forms of the acts on a complaint and on a violation."""
