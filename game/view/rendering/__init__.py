"""How anything is drawn: presets, shaders, light, layers and viewports."""
