"""The three-way merge. `three_way.merge` is the way in."""
