"""Write to a vault, which no other package does: plans, seals, the journal, recovery, history and proposals."""
