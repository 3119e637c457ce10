"""Music: scores, the synthesis that plays them, and what chooses one."""
