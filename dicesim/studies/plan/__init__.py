"""From options to the cells that a study plays."""
