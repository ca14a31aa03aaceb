"""Telling members what others did."""
