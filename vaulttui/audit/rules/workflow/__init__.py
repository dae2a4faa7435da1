"""Check that notes follow a profile's folders, names and deadlines."""
