"""Finding stores and reading them: configuration, the cache, the worker pool."""
