"""Computer drivers. They have the same Controls as a player, and nothing else."""
