"""Serve a vault to agents, over MCP."""
