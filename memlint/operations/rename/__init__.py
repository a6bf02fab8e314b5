"""Moving and renaming memories, with everything that refers to them."""
