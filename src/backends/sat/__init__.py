"""SAT solvers."""
