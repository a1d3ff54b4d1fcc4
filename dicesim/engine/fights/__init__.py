"""One fight on its own: rolled, or worked out exactly."""
