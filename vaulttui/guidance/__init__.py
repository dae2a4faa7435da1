"""What a person can look at and do next, with no widgets: grouped findings, fixes on offer, forms and finders."""
