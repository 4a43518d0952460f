"""Fixes: minimal text edits, each verified before anything is written."""
