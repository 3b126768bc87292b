"""What a title company asks about a parcel, answered in one letter that is kept."""
