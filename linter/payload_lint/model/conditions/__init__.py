"""The clusters that can exist, and the search for one that meets some conditions."""
