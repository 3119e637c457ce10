"""The parts that screens are drawn with: a canvas, menus, prompts and the HUD."""
