"""What every other part speaks of: puzzles, questions, claims, results, errors and limits."""
