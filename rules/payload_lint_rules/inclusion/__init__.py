"""Annotations that keep a manifest off the clusters that it is meant for, or put it there twice."""
