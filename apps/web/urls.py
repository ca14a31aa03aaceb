from apps.web.views import (
    accounts,
    composing,
    discovery,
    feeds,
    media,
    menus,
    notifications,
    profiles,
    reactions,
    search,
    settings,
    site,
    threads,
    timelines,
)

# Django tries them in order, so the busiest come first.
urlpatterns = [
    *timelines.urlpatterns,
    *profiles.urlpatterns,
    *threads.urlpatterns,
    *site.urlpatterns,
    *media.urlpatterns,
    *reactions.urlpatterns,
    *composing.urlpatterns,
    *menus.urlpatterns,
    *notifications.urlpatterns,
    *discovery.urlpatterns,
    *search.urlpatterns,
    *feeds.urlpatterns,
    *settings.urlpatterns,
    *accounts.urlpatterns,
]
