"""Compares backends: runs each on each problem, checks that they agree, and ranks them."""
