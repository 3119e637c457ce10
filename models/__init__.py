"""What things are: cars and tracks as data, and the numpy geometry built from them."""
