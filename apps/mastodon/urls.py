"""Patterns are tried in order, so the busiest come first."""

from typing import Any, Final

from django.urls import URLPattern, path, re_path, register_converter

from apps.core import converters  # noqa: F401
from apps.mastodon.polls import PollIdConverter
from apps.mastodon.views import (
    accounts,
    announcements,
    conversations,
    credentials,
    directory,
    discovery,
    filters,
    instance,
    lists,
    markers,
    media,
    notifications,
    oauth,
    polls,
    push,
    reactions,
    relationships,
    reports,
    scheduled,
    search,
    statuses,
    streaming,
    tags,
    thread_mutes,
    timelines,
)

register_converter(PollIdConverter, "poll_id")

STATUS: Final = "statuses/<id:id>"
ACCOUNT: Final = "accounts/<id:id>"
REQUEST: Final = "follow_requests/<id:id>"

# Lists of things that Roost lacks.
EMPTY_LISTS: Final = (
    "custom_emojis",
    "domain_blocks",
    "endorsements",
    "featured_tags",
    "instance/peers",
    "trends/links",
    "trends/statuses",
    f"{ACCOUNT}/featured_tags",
)


def patterns(routes: dict[str, Any]) -> list[URLPattern]:
    """Apps write a path with or without a last slash, and a redirect would lose their writes."""
    return [path(route + end, view) for end in ("", "/") for route, view in routes.items()]


def version(routes: dict[str, Any]) -> list[URLPattern]:
    return [*patterns(routes), re_path("", instance.UnknownPathView.as_view())]


V1: Final = {
    "timelines/home": timelines.HomeView.as_view(),
    "conversations": conversations.ConversationsView.as_view(),
    "conversations/<id:id>": conversations.ConversationView.as_view(),
    "conversations/<id:id>/read": conversations.ReadView.as_view(),
    "notifications": notifications.NotificationsView.as_view(),
    "markers": markers.MarkersView.as_view(),
    "timelines/public": timelines.PublicView.as_view(),
    "timelines/tag/<str:tag>": timelines.PublicView.as_view(),
    "favourites": timelines.FavouritesView.as_view(),
    "bookmarks": timelines.BookmarksView.as_view(),
    "statuses": statuses.StatusesView.as_view(),
    STATUS: statuses.StatusView.as_view(),
    f"{STATUS}/context": statuses.ContextView.as_view(),
    f"{STATUS}/favourite": reactions.FavouriteView.as_view(),
    f"{STATUS}/unfavourite": reactions.UnfavouriteView.as_view(),
    f"{STATUS}/reblog": reactions.ReblogView.as_view(),
    f"{STATUS}/unreblog": reactions.UnreblogView.as_view(),
    f"{STATUS}/bookmark": reactions.BookmarkView.as_view(),
    f"{STATUS}/unbookmark": reactions.UnbookmarkView.as_view(),
    f"{STATUS}/pin": reactions.PinView.as_view(),
    f"{STATUS}/unpin": reactions.UnpinView.as_view(),
    f"{STATUS}/mute": thread_mutes.MuteView.as_view(),
    f"{STATUS}/unmute": thread_mutes.UnmuteView.as_view(),
    f"{STATUS}/source": statuses.SourceView.as_view(),
    f"{STATUS}/history": statuses.HistoryView.as_view(),
    f"{STATUS}/favourited_by": reactions.FavouritedByView.as_view(),
    f"{STATUS}/reblogged_by": reactions.RebloggedByView.as_view(),
    "polls/<poll_id:id>": polls.PollView.as_view(),
    "polls/<poll_id:id>/votes": polls.VotesView.as_view(),
    ACCOUNT: accounts.AccountView.as_view(),
    f"{ACCOUNT}/statuses": timelines.AccountTimelineView.as_view(),
    f"{ACCOUNT}/followers": accounts.FollowersView.as_view(),
    f"{ACCOUNT}/following": accounts.FollowingView.as_view(),
    f"{ACCOUNT}/follow": relationships.FollowView.as_view(),
    f"{ACCOUNT}/unfollow": relationships.UnfollowView.as_view(),
    f"{ACCOUNT}/remove_from_followers": relationships.RemoveFollowerView.as_view(),
    f"{ACCOUNT}/block": relationships.BlockView.as_view(),
    f"{ACCOUNT}/unblock": relationships.UnblockView.as_view(),
    f"{ACCOUNT}/mute": relationships.MuteView.as_view(),
    f"{ACCOUNT}/unmute": relationships.UnmuteView.as_view(),
    "accounts/relationships": relationships.RelationshipsView.as_view(),
    "accounts/familiar_followers": accounts.FamiliarFollowersView.as_view(),
    "accounts/lookup": accounts.LookupView.as_view(),
    "accounts/search": search.AccountSearchView.as_view(),
    "accounts/verify_credentials": credentials.VerifyView.as_view(),
    "accounts/update_credentials": credentials.UpdateView.as_view(),
    "profile/avatar": credentials.AvatarView.as_view(),
    "profile/header": credentials.HeaderView.as_view(),
    "preferences": credentials.PreferencesView.as_view(),
    "blocks": accounts.BlocksView.as_view(),
    "mutes": accounts.MutesView.as_view(),
    "filters": filters.V1FiltersView.as_view(),
    "filters/<id:id>": filters.V1FilterView.as_view(),
    "follow_requests": accounts.FollowRequestsView.as_view(),
    f"{REQUEST}/authorize": relationships.ApproveFollowerView.as_view(),
    f"{REQUEST}/reject": relationships.RemoveFollowerView.as_view(),
    "media": media.UploadV1View.as_view(),
    "media/<id:id>": media.AttachmentView.as_view(),
    "scheduled_statuses": scheduled.ScheduledStatusesView.as_view(),
    "scheduled_statuses/<id:id>": scheduled.ScheduledStatusView.as_view(),
    "notifications/<id:id>": notifications.NotificationView.as_view(),
    "notifications/<id:id>/dismiss": notifications.DismissView.as_view(),
    "notifications/unread_count": notifications.UnreadCountView.as_view(),
    "notifications/clear": notifications.DismissView.as_view(),
    "push/subscription": push.SubscriptionView.as_view(),
    "announcements": announcements.AnnouncementsView.as_view(),
    "announcements/<id:id>/dismiss": announcements.DismissView.as_view(),
    "timelines/list/<id:id>": lists.TimelineView.as_view(),
    "lists": lists.ListsView.as_view(),
    "lists/<id:id>": lists.ListView.as_view(),
    "lists/<id:id>/accounts": lists.AccountsView.as_view(),
    f"{ACCOUNT}/lists": lists.AccountListsView.as_view(),
    "followed_tags": tags.FollowedTagsView.as_view(),
    "tags/<str:tag>": tags.TagView.as_view(),
    "tags/<str:tag>/follow": tags.FollowView.as_view(),
    "tags/<str:tag>/unfollow": tags.UnfollowView.as_view(),
    "trends": search.TrendsView.as_view(),
    "trends/tags": search.TrendsView.as_view(),
    "suggestions": directory.SuggestionsV1View.as_view(),
    "suggestions/<id:id>": directory.SuggestionView.as_view(),
    "directory": directory.DirectoryView.as_view(),
    "reports": reports.ReportsView.as_view(),
    "streaming": streaming.StreamingView.as_view(),
    "streaming/health": streaming.HealthView.as_view(),
    "streaming/<str:name>": streaming.StreamingView.as_view(),
    "streaming/<str:name>/<str:part>": streaming.StreamingView.as_view(),
    "instance": instance.InstanceV1View.as_view(),
    "instance/extended_description": instance.PageView.as_view(page_name="about"),
    "instance/privacy_policy": instance.PageView.as_view(page_name="privacy"),
    "instance/terms_of_service": instance.TermsView.as_view(),
    "instance/rules": instance.RulesView.as_view(),
    "apps": oauth.AppsView.as_view(),
    "apps/verify_credentials": oauth.VerifyAppView.as_view(),
    **dict.fromkeys(EMPTY_LISTS, instance.EmptyListView.as_view()),
}

V2: Final = {
    "search": search.SearchView.as_view(),
    "media": media.UploadView.as_view(),
    "suggestions": directory.SuggestionsV2View.as_view(),
    "instance": instance.InstanceV2View.as_view(),
    "filters": filters.FiltersView.as_view(),
    "filters/<id:id>": filters.FilterView.as_view(),
    "filters/<id:id>/keywords": filters.KeywordsView.as_view(),
    "filters/keywords/<id:id>": filters.KeywordView.as_view(),
}

OAUTH: Final = {"token": oauth.TokenView.as_view(), "revoke": oauth.RevokeView.as_view()}

DISCOVERY: Final = {
    ".well-known/nodeinfo": discovery.NodeInfoLinksView.as_view(),
    "nodeinfo/2.0": discovery.NodeInfoView.as_view(),
    ".well-known/oauth-authorization-server": discovery.AuthorizationServerView.as_view(),
}
