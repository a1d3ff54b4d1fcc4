"""How one game is told."""
