"""Make the span-exact edits that change a link."""
