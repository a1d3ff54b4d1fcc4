"""From tallies to the rows of tables, each figure with its interval."""
