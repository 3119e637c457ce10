"""The three web services, each used on its own terms."""
