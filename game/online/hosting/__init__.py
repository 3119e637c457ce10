"""Runs a server in real time, for the `server` command and for a game that hosts."""
