"""Where the cameras go, as arithmetic on snapshots."""
