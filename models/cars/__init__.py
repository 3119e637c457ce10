"""A car's file, and the body and cockpit built from it. The built-in cars are the TOML files here."""
