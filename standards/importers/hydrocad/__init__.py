"""HydroCAD reports and project files, into plan data."""
