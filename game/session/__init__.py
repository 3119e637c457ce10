"""One drive under way, live or replayed, as the main task sees it. Nothing here draws."""
