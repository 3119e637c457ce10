"""What the player asks for: the Controls value, steering smoothing, bindings and devices."""
