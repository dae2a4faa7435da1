"""Parse Dataview's query language and inline fields, and find what they name."""
