"""Signing up and in, mail and tokens."""
