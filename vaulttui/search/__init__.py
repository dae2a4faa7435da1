"""Find the files that a query of the search language selects."""
