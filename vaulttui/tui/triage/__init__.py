"""The Triage screen."""
