"""Acts that place a site on the map and settle a change of parcel."""
