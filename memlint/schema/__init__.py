"""The schema compiler."""
