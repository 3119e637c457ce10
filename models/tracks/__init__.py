"""From a track file to a road, its racing line and its meshes. The built-in circuits are the TOML files here."""
