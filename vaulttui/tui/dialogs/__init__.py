"""Provide the dialogs that open from any screen: the help, the palette, and an offer's questions."""
