from typing import Any

from django.apps import AppConfig
from django.core.cache import close_caches
from django.core.signals import request_finished, request_started
from django.db.models.signals import post_migrate
from django.utils.module_loading import autodiscover_modules

from apps.core.sql import drop_dead_connection


class CoreConfig(AppConfig):
    name = "apps.core"
    verbose_name = "Site"

    def ready(self) -> None:
        autodiscover_modules("counters")
        autodiscover_modules("tasks")
        autodiscover_modules("receivers")
        request_started.connect(drop_dead_connection)
        # The cache keeps its connections, so there is nothing to close after each request.
        request_finished.disconnect(close_caches)
        post_migrate.connect(self.create_site, sender=self)

    def create_site(self, **kwargs: Any) -> None:
        self.get_model("Site")._default_manager.get_or_create()
