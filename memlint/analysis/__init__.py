"""Answers that need more than one file: links, dependencies, ages, the graph."""
