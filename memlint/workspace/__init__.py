"""Reading stores into a snapshot, with a cache."""
