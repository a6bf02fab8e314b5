"""Holding values to a JSON Schema. Every dialect needs this, and none needs the schema compiler."""
