"""Answer a question from a vault's notes, through Anthropic's Messages API."""
