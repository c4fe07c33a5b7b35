"""The coins as parities, and a strategy as a cover."""
