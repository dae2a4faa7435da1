"""Apply a plan through a journal, all or nothing."""
