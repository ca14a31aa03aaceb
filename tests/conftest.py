"""Fixtures for tests that run in this process, on this run's own PostgreSQL and Redis."""

import pytest
from django.apps import apps
from django.conf import settings
from django.db import connection
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from apps.core import redis
from apps.core.models import Site
from tests.factories import member

hypothesis_settings.register_profile(
    "roost", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("roost")

# What migrations fill, and tests leave as they found it.
KEPT_TABLES = {"django_content_type", "auth_permission", "auth_group", "auth_group_permissions"}


def empty_the_site():
    """Deleting from small tables is many times quicker than truncating them."""
    tables = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    tables &= set(connection.introspection.table_names())
    deletes = "".join(f"DELETE FROM {table};" for table in tables - KEPT_TABLES)
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN; SET LOCAL session_replication_role = replica; {deletes} COMMIT")
    Site.objects.create()
    redis.breaker.cache_clear()
    redis.client(settings.REDIS_URL).flushdb()


@pytest.fixture
def db(django_db_setup, django_db_blocker):
    """pytest-django's fixture of this name never commits, so `on_commit` would never fire."""
    with django_db_blocker.unblock():
        yield
        empty_the_site()


@pytest.fixture
def ana(db):
    return member("ana")


@pytest.fixture
def ben(db):
    return member("ben")


@pytest.fixture
def cai(db):
    return member("cai")
