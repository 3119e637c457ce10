"""The application: its window, its stack of screens and its loader."""
