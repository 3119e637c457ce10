"""Lap checks: each player reports what their car was given and what it did, and the server drives it again."""
