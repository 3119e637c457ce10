"""The career, the championship and what they have won."""
