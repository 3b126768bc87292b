#!/usr/bin/env python
from somerset.cli import main

if __name__ == "__main__":
    main()
