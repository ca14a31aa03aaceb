"""The product's settings, with the baselines added."""

from config.settings import *  # noqa: F403
from config.settings import DATABASES, INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "benchmarks.wrapper"]
ROOT_URLCONF = "benchmarks.wrapper.urls"
# Roost's planner settings suit its own statements. The naive view gets PostgreSQL's defaults.
DATABASES = DATABASES | {"naive": DATABASES["default"] | {"OPTIONS": {}}}
