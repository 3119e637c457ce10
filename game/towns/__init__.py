"""Getting a town: searching for a place, fetching and building it, and keeping it. It needs no window."""
