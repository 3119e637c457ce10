"""The leaderboards that a dedicated server keeps."""
