"""NR 151's tests beside the Chapter's. The Chapter leaves a stricter rule of the State's in force."""
