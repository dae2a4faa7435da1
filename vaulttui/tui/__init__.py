"""Provide the terminal app."""

import os

# A key's result is painted one frame late, so short frames answer sooner. Textual reads this when it is imported.
os.environ.setdefault("TEXTUAL_FPS", "200")
