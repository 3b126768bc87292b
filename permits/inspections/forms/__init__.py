"""The forms for inspections, corrective actions, sign-off and rounds."""
