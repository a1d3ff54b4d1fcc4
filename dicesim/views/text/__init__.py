"""Numbers, captions and sentences."""
