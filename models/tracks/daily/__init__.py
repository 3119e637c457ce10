"""The daily road, which is made from its date alone."""
