"""Bytes in, facts with byte spans out, and span-exact edits. No I/O."""
