"""How a repository's files came to be as they are."""
