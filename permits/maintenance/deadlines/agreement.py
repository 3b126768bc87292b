"""The duties to check, correct and record the agreement, and to record each easement."""
