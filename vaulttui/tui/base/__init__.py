"""Define the base classes of the app and its screens, and the status bar that every screen has."""
