"""Finding tweets and people: search, hashtags, trends and suggestions."""
