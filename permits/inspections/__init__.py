"""The Village's inspections, their corrective actions, and the sign-off that ends a permit."""
