"""Removing a memory, with everything that refers to it."""
