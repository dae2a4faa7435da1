"""Define the app's own dark and light themes."""

from textual.theme import Theme

DARK = Theme(
    name="vault-dark",
    primary="#7aa2f7",
    secondary="#9d7cd8",
    accent="#e0af68",
    success="#73c991",
    warning="#e0af68",
    error="#f7768e",
    foreground="#d5d9e8",
    background="#14161f",
    surface="#1a1d29",
    panel="#242839",
    dark=True,
)
LIGHT = Theme(
    name="vault-light",
    primary="#2f5fd0",
    secondary="#7446c2",
    accent="#a8630a",
    success="#1f8a4c",
    warning="#c07800",
    error="#d1294b",
    foreground="#23283a",
    background="#fbfbfd",
    surface="#f1f2f7",
    panel="#e2e5ee",
    dark=False,
)
