"""`python -m tools.bake` makes the practised lines, the medal times, the career's targets and the pins."""
