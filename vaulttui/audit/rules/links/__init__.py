"""Check where links and queries lead."""
