"""Choosing, finding and importing towns, and planning routes through them."""
