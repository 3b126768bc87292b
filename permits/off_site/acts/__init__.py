"""The acts that approve off-site treatment, and that charge and collect off-site costs."""
