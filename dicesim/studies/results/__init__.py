"""From tallies to tables and findings."""
