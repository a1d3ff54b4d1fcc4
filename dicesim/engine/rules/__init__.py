"""A game's rules: their model, their files, and the record that kernels read."""
