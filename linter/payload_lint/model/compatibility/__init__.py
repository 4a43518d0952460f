"""What a CRD no longer takes or keeps of what its previous version did."""
