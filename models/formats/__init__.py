"""Reading text, TOML and tables as people save them."""
