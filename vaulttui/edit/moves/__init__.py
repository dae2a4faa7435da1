"""Move files in a draft, and update what refers to them."""
