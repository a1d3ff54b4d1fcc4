"""The checks that are the same for every game, and the cases on which they are tried."""
