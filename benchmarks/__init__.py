"""Speed against peers, in the same run. `python -m benchmarks --help` says how to run them."""
