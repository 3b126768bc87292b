"""The staff's one map, of sites, ponds, complaints and parcels, and the choice of its background."""
