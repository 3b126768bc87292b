"""What staff must do: the home page, the list of all cases, the digest and the calendar feed."""
