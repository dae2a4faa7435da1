"""Parse the formulas of Bases, and find what a Base names."""
