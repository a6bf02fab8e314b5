"""One module a format: from results to text."""
