"""Define the keys, deliver them in order, and refuse those that were meant for something else."""
