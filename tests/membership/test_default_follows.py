import pytest
from django.utils import timezone

from apps.accounts.models import User
from apps.accounts.services import create_account, set_active
from apps.accounts.signals import member_joined
from apps.accounts.viewers import viewer_for_user
from apps.core.errors import Invalid
from apps.core.site import update_site
from apps.follows.models import Follow, FollowRequest
from apps.follows.services import set_protected, unfollow
from apps.moderation import services
from apps.moderation.services.site_content import add_default_follow
from apps.notifications.models import Notification
from tests.factories import TweetFactory, member
from tests.helpers import at_once, run_jobs, wrong_counts
from tests.membership.helpers import sign_up

ADMIN = "/admin/directory/defaultfollow/"


def followers(viewer):
    return set(Follow.objects.filter(target=viewer.id).values_list("source__username", flat=True))


def test_newcomers_follow_quietly_however_they_join(browse, boss, ana, ben):
    admin, dee = browse(boss), browse()
    TweetFactory(actor=ana, text="Term starts on Monday")
    assert admin.post(f"{ADMIN}do/add/", {"account": "@Ana"}).status_code == 302
    assert "@ana" in admin.get(ADMIN).text
    sign_up(dee)
    assert "Term starts on Monday" in dee.get("/").text

    update_site(sign_ups="approval")
    sign_up(browse(), "eve", reason="Class 4")
    assert followers(ana) == {"dee"}
    eve = User.objects.get(username="eve")
    services.approve_applicant(actor=boss, member_id=eve.id)
    sign_up(browse(), "flo", path=services.invite(actor=boss).get_absolute_url())
    at_once(*(lambda name=name: create_account(username=name) for name in ("gil", "hal")))
    member_joined.send(User, user_id=member("robot", is_bot=True).id)
    run_jobs()
    assert followers(ana) == {"dee", "eve", "flo", "gil", "hal"}
    assert not Notification.objects.exists()

    # Coming back is not joining.
    unfollow(actor=viewer_for_user(eve.id), user_id=ana.id)
    for active in (False, True):
        set_active(user_id=eve.id, active=active)
    admin.post(f"{ADMIN}do/remove/?id={ana.id}", {"confirm": "1"})
    create_account(username="ivy")
    assert followers(ana) == {"dee", "flo", "gil", "hal"}
    assert not wrong_counts()


def test_nobody_is_let_into_a_protected_or_hidden_account(boss, ana, ben, cai):
    for name in ("ana", "ben", "cai"):
        add_default_follow(actor=boss, username=name)
    set_protected(actor=ana, protected=True)
    User.objects.filter(id=ben.id).update(suspended_until=timezone.now().replace(year=9996))
    create_account(username="dee")
    assert [*map(followers, (ana, ben, cai))] == [set(), set(), {"dee"}]
    assert not FollowRequest.objects.exists()
    refusals = {"ana": "protected", "ben": "suspended", "cai": "already", "nobody": "Nobody has"}
    for name, why in refusals.items():
        with pytest.raises(Invalid, match=why):
            add_default_follow(actor=boss, username=name)
