"""Checking values against a JSON Schema. Every dialect needs this, and none needs the schema compiler."""
