"""Tweets and reactions to them, and the loader that turns ids into cards."""
