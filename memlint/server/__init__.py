"""The language server: a thin layer between the protocol and the workspace snapshot."""
