"""From text to positioned syntax. The same in every dialect."""
