"""Recomputing a plan's hydrology by the NRCS unit hydrograph method."""
