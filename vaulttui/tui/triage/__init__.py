"""Provide the Triage screen."""
