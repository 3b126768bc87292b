"""The pages of a plan: its data, versions, findings and drawings."""
