"""A whole fleet on loopback, under load, put through one fault after another."""
