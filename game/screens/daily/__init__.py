"""The daily road: its card on the title, its calendar and its result."""
