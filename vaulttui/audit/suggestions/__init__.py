"""Suggest what a broken or ambiguous link may have meant: gather clues for each candidate, and rank them."""
