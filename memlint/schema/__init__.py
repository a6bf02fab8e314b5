"""The schema compiler, and the validator that every schema is checked by."""
