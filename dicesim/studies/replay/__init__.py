"""One game, found and told."""
