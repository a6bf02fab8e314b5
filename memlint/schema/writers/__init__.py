"""One module a target: from the schema model to text."""
