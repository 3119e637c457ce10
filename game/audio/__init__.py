"""Sound: synthesised with numpy at start-up, and mixed by OpenAL."""
