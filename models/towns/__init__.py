"""Towns: a street network in open land, built from a real map or from a made-up one."""
