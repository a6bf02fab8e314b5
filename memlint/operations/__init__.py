"""What changes a store. Each operation edits a draft, which is then written or shown."""
