"""The Recovery and history screen."""
