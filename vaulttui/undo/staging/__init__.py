"""Put an undo into a draft: the reversal of the files, and the later files, links and queries that go back with it."""
