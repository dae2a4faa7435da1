"""Provide what the Triage screen shows: the findings' tree, filter, details, suggestions and staged fixes."""
