"""What the editor draws, and what the pointer does there."""
