"""From a map to streets with heights, and to the ground that they lie on."""
