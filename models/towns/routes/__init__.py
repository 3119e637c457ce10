"""Races through a town: choosing the streets, and making an ordinary road of them."""
