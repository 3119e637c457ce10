"""The career: its events as data, how each is judged, and what stars open. It needs no window."""
