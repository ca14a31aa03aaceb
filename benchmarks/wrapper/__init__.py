"""What runs inside the site under test: the baselines, the fixtures and a few probes."""
