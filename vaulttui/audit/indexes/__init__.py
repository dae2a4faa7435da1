"""Keep what rules need to know of other files, and tell the runner whose answers a change has altered."""
