"""Medal times, and the laps that set them."""
