"""What cars and the weather leave behind and throw up."""
