"""The drivers of a town's own cars. Places are complex numbers here: east is real, and north is imaginary."""
