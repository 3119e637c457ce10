"""Programs that make the game's generated content. The game itself imports none of them."""
