"""What the operator sets, read from the environment."""

from pathlib import Path

import environ

env = environ.Env()

BASE_DIR = Path(__file__).resolve().parents[2]
DEBUG: bool = env.bool("ROOST_DEBUG", False)
SECRET_KEY: str = env.str("ROOST_SECRET_KEY", "")
ROOST_DATA_DIR = Path(env.str("ROOST_DATA_DIR", "/tmp/roost"))
DATABASE_URL: str = env.str("DATABASE_URL", "postgres:///roost")
REDIS_URL: str = env.str("REDIS_URL", "redis://127.0.0.1:6379")
TIMELINE_REDIS_URL: str = env.str("TIMELINE_REDIS_URL", REDIS_URL)
EMAIL_URL: str = env.str("EMAIL_URL", "")
ROOST_URL: str = env.str("ROOST_URL", "")
ROOST_TRUSTED_PROXIES: int = env.int("ROOST_TRUSTED_PROXIES", 0)
ROOST_TWEET_LENGTH: int = env.int("ROOST_TWEET_LENGTH", 140)
ROOST_TIMELINE_LENGTH: int = env.int("ROOST_TIMELINE_LENGTH", 800)
ROOST_CELEBRITY_FOLLOWERS: int = env.int("ROOST_CELEBRITY_FOLLOWERS", 10_000)
ROOST_RATE_LIMIT_SCALE: float = env.float("ROOST_RATE_LIMIT_SCALE", 1)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "testserver"]
