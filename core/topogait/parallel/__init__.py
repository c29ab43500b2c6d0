"""Where work runs: worker processes, a cluster, and a progress bar."""
