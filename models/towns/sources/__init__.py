"""Reading what is known of a real place: OpenStreetMap's files, and the heights of the land."""
