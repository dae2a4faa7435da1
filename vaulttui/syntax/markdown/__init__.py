"""Parse a note's body: its structure, references, headings and sections."""
