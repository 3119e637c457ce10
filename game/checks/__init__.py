"""Lap checks: a drive notes what its car was given and what it did, and any computer can drive that again."""
