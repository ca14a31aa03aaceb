"""Repeatable synthetic data, for trying Roost at scale."""
