"""Change a draft of the vault in memory, respell what refers to the changes, and check the plan that results."""
