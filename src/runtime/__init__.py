"""Where work runs (threads, worker processes and Dask), what holds it to its limits, and how files are written."""
