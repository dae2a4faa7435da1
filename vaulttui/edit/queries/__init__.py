"""Update queries and settings in a draft after a rename."""
