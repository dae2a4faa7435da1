"""Open one vault, and offer the API that scripts and front ends call."""
