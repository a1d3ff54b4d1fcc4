"""What to change: the smallest edits that mend the worst problems, each confirmed."""
