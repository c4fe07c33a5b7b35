"""What a user would reach for instead, each used plainly. A peer times itself, and its answer is checked."""
