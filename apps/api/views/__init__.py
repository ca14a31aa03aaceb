"""Each view parses its input, calls a service or a selector, and returns cards."""
