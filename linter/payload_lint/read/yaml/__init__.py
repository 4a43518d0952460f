"""Bytes to documents, as the CVO decodes them, and the positions of keys in the text."""
