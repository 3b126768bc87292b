"""The forms of the application's acts, in modules named as the acts' are."""
