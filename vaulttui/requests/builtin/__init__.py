"""Define the requests that are not refactorings, such as undo and recovery."""
