"""Finding interrupted operations, and rolling them back or finishing them."""
