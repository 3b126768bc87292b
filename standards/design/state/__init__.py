"""NR 151's tests beside the Chapter's. The stricter of the two stays in force (15-8-1(d))."""
