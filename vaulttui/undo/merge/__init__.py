"""Merge two changes to one text. `three_way.merge` is the way in."""
