"""spaCy components, one a module."""
