"""HydroCAD 10 reports, into plan data."""
