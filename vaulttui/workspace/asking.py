"""Asking a model about the vault's notes."""

from vaulttui.integrations.ask.ask import ask, vault_to_ask

__all__ = ["ask", "vault_to_ask"]
