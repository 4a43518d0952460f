"""What happens to findings afterwards: their level, secrets, ignores, baselines, narrowing and merging."""
