"""One module a schema language: from text to the schema model."""
