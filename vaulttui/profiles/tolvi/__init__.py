"""Support a Tolvi vault: a code repository's decisions, sessions and patterns."""
