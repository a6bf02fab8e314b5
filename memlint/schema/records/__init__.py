"""Checking extracted records against a schema."""
