"""What is painted on a town's streets, and what stands beside them."""
