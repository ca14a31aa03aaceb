"""Every screen of the admin. The navigation keeps this order."""

from typing import cast

from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import Applicant, Invitation, User
from apps.announcements.models import Announcement
from apps.backoffice.screens.announcements import AnnouncementAdmin
from apps.backoffice.screens.appearance import AppearanceScreen
from apps.backoffice.screens.charts import ChartsScreen
from apps.backoffice.screens.default_follows import DefaultFollowAdmin
from apps.backoffice.screens.filter import FilterRuleAdmin
from apps.backoffice.screens.integrations import BotAdmin, WebhookAdmin
from apps.backoffice.screens.members import MemberAdmin
from apps.backoffice.screens.membership import ApplicantAdmin, InvitationAdmin
from apps.backoffice.screens.posts import CommentAdmin, TweetAdmin
from apps.backoffice.screens.public_lists import ListAdmin
from apps.backoffice.screens.queues import AppealAdmin, CaseAdmin
from apps.backoffice.screens.records import JobAdmin, LogAdmin, SanctionAdmin
from apps.backoffice.screens.retention import RetentionScreen
from apps.backoffice.screens.site_pages import SitePagesScreen
from apps.backoffice.screens.site_settings import SiteAdmin
from apps.backoffice.screens.tools import WaveAdmin
from apps.backoffice.site import BackofficeSite
from apps.bots.models import Bot
from apps.comments.models import Comment
from apps.core.models import Site
from apps.directory.models import DefaultFollow
from apps.lists.models import List
from apps.moderation.models import Appeal, Case, FilterRule, LogEntry, Sanction, Wave
from apps.outbox.models import Job
from apps.tweets.models import Tweet
from apps.webhooks.models import Webhook

site = cast(BackofficeSite, admin.site)
site.add_section(_("Queues"), (Case, CaseAdmin), (Appeal, AppealAdmin), (Applicant, ApplicantAdmin))
site.add_section(
    _("Community"),
    (User, MemberAdmin),
    (Invitation, InvitationAdmin),
    (Bot, BotAdmin),
    (Tweet, TweetAdmin),
    (Comment, CommentAdmin),
    (List, ListAdmin),
)
site.add_section(
    _("Moderation"),
    (Sanction, SanctionAdmin),
    (Wave, WaveAdmin),
    (FilterRule, FilterRuleAdmin),
    (LogEntry, LogAdmin),
)
site.add_section(
    _("Site"),
    (Site, SiteAdmin),
    AppearanceScreen,
    SitePagesScreen,
    (Announcement, AnnouncementAdmin),
    (DefaultFollow, DefaultFollowAdmin),
    RetentionScreen,
)
site.add_section(_("Tools"), ChartsScreen, (Webhook, WebhookAdmin), (Job, JobAdmin))
