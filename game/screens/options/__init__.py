"""The settings, the controls and setting up a pad."""
