"""The land, the sky and what stands on them. It knows nothing of roads."""
