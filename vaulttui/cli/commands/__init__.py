"""Define the commands. Each module loads only when its command runs."""
