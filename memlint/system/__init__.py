"""Files and git: all that touches the machine."""
