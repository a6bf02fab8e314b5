"""The checks on an XMD file, one module a kind."""
