"""The storm water permit portal of the Village of Somerset."""

import somerset.moved  # noqa: F401
