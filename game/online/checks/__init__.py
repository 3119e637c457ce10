"""The server's side of the lap checks: evidence as it arrives, the cars round it, and the time to check it in."""
