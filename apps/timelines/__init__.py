"""Home timelines: fan-out to Redis lists, and reading them."""
