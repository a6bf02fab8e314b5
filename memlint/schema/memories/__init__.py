"""Checking a store's memories against the schemas attached to them."""
