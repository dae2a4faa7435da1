"""Word what a plan changes, for the app and the commands alike."""
