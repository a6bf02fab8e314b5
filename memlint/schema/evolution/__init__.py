"""How schemas change: comparing two, inferring one, and measuring drift from one."""
