"""An invented town for the demo's map. It is drawn in feet east and north of the middle of the Village."""
