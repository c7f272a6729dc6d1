"""Training and search for the document classifier."""
