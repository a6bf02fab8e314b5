"""Changing a store's index: adding entries, and splitting it."""
