"""The acts that schedule and record inspections, follow corrective actions, and sign off a site."""
