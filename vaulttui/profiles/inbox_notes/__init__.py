"""Support a vault with an inbox, notes and a wiki, as vault-bridge keeps one."""
