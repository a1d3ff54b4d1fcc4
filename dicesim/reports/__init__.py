"""Reports for people who will never open a terminal."""
