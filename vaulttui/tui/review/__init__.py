"""Provide the Review screen."""
