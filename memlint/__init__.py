"""memlint."""
