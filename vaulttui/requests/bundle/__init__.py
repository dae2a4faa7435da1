"""Plan bundles: lists of writes from a script, which land together or not at all."""
