"""The vault as it would be: changing it in memory, respelling references, and checking the plan that results."""
