"""Read-only views of a loaded workspace."""
