"""The Celery application. Tasks are declared with `apps.core.outbox`."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

app = Celery("roost")
app.config_from_object("django.conf:settings", namespace="CELERY")
