"""Where work runs: threads, worker processes and Dask; and the file that lets it resume."""
