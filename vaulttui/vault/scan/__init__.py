"""Bring files from the disk to the model: list, read, cache and watch them."""
