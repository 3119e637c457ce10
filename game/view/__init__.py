"""Drawing. Nothing here touches a Bullet object: it all comes from snapshots and the track's arrays."""
