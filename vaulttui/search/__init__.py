"""The search language: from a query to the files that it selects."""
