"""Finding the stores that a path leads to, and the files of each."""
