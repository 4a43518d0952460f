"""Works out what a repository ships to the CVO, and what its operator applies itself."""
