"""What several screens are built from: the menu, the race behind it and the loading bar."""
