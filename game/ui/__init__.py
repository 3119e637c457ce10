"""The parts that screens are drawn with: a canvas, cards, prompts and the HUD."""
