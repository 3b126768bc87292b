"""Reviews, appeals and variances (15-8-14; Wis. Stat. ch. 68)."""
