"""Find interrupted operations, and roll them back or finish them."""
