"""Starter registries, which `memlint init` copies."""
