"""The one engine that writes to a vault: plan, seal, journal, recovery, history and proposals."""
