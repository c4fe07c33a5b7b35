"""The prisoners' coins, and strategies for them."""
