"""Files in and out, on plain records."""
