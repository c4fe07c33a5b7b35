"""The types that every other package shares: puzzles, questions, claims, results, errors and limits."""
