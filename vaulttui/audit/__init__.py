"""Run the rules live, and report what they find. The rules themselves are in `rules/`."""
