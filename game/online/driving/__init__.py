"""A race whose cars are driven on several machines. Each player runs one, and so does a server that has rivals."""
