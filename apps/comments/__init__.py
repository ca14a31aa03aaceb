"""Two-level comment threads and their ranking."""
