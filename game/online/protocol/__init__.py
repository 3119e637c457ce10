"""All that a server and its players say to each other."""
