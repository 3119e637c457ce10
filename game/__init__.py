"""The game: race rules, drawing, menus, sound, saved data and the command line."""
