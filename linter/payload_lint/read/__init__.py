"""Paths and git refs to bytes to documents, as the CVO's decoder reads them."""
