"""Blocks, mutes, protection and the rules of a thread, as the pages offer them."""

from datetime import timedelta

import pytest
from django.utils import timezone

from apps.accounts.services import set_avatar, update_profile
from apps.comments.services import set_locked_by_moderator, set_thread_rules
from apps.follows.models import Block, Mute
from apps.follows.selectors import blocks, get_user
from apps.follows.services import block, follow, set_protected
from apps.tweets.models import Tweet
from tests.factories import CommentFactory, TweetFactory, fresh, member
from tests.helpers import run_jobs
from tests.media import picture

SCRIPT = {"HX-Request": "true"}


def test_blocking_asks_first_and_can_be_undone(browse, ana, ben):
    client, address = browse(ana), f"/people/{ben.id}/block"
    for menu in (f"/people/{ben.id}/menu", f"/tweets/{TweetFactory(actor=ben)}/menu"):
        assert address in client.get(menu).text
    assert "Block @ben?" in client.get(address).text
    assert not Block.objects.exists()

    for _repeat in range(2):
        listed = client.post(address, follow=True).text
        assert "You blocked @ben." in listed
    assert client.get("/@ben").status_code == 404
    assert f"/people/{ben.id}/unblock" in listed
    client.post(f"/people/{ben.id}/unblock")
    assert client.get("/@ben").status_code == 200


def test_a_script_leaves_the_page_of_whom_it_blocked_and_stays_on_any_other(browse, ana, ben):
    def block_from(path):
        headers = SCRIPT | {"HX-Current-URL": f"http://testserver{path}"}
        return browse(ana).post(f"/people/{ben.id}/block", headers=headers)

    assert block_from("/@Ben/5?sort=new")["HX-Redirect"] == "/settings/blocks/"
    assert "delete:main" in block_from("/@benjamin").text


def test_whoever_blocked_first_can_be_blocked_by_name(browse, ana, ben):
    block(actor=ben, user_id=ana.id)
    client = browse(ana)
    for name, refusal in [("nobody", "Nobody has that username"), ("ana", "your own account")]:
        assert refusal in client.post("/settings/blocks/", {"username": name}).text
    assert "Unblock" in client.post("/settings/blocks/", {"username": "@Ben"}, follow=True).text


def test_the_block_list_holds_only_names(ana, ben):
    set_avatar(actor=ben, file=picture())
    update_profile(actor=ben, bio="Rude words", link="https://example.org")
    block(actor=ana, user_id=ben.id)
    [card] = blocks(viewer=ana).results
    assert (card.username, card.avatar_url) == ("ben", f"/avatars/{ben.id}.svg")
    assert card.bio == card.bio_html == card.link == ""


def test_a_mute_lasts_for_good_or_for_a_time(browse, ana, ben):
    client, address = browse(ana), f"/people/{ben.id}/mute"
    assert "For a week" in client.get(address).text
    assert client.post(address, {"term": "aeon"}).status_code == 400

    client.post(address, {"term": "day"})
    until = Mute.objects.get().until
    assert timedelta(hours=23) < until - timezone.now() <= timedelta(days=1)
    assert until.isoformat("T", "seconds") in client.get("/settings/mutes/").text

    assert "Muted" in client.post(address, {"term": ""}, follow=True).text
    assert Mute.objects.get().until is None
    assert f"/people/{ben.id}/unmute" in client.get(f"/people/{ben.id}/menu").text
    client.post(f"/people/{ben.id}/unmute")
    assert "You have muted nobody" in client.get("/settings/mutes/").text


def test_a_protected_member_answers_requests_and_removes_a_follower(browse, ana, ben, cai):
    client = browse(ana)
    assert "is protected" in client.post("/settings/privacy/", {"to": "on"}, follow=True).text
    follow(actor=ben, user_id=ana.id), follow(actor=cai, user_id=ana.id)
    run_jobs()
    assert 'href="/settings/requests/"' in client.get("/notifications").text

    for asker, answer in [(ben, "approve"), (cai, "decline")]:
        assert f"/people/{asker.id}/{answer}" in client.get("/settings/requests/").text
        client.post(f"/people/{asker.id}/{answer}")
    assert "Nobody is waiting" in client.get("/settings/requests/").text
    assert [get_user(viewer=each, user_id=ana.id).following for each in (ben, cai)] == [True, False]

    assert f"/people/{ben.id}/menu" in client.get("/@ana/followers").text
    assert f"/people/{ben.id}/remove" in client.get(f"/people/{ben.id}/menu").text
    assert "need your approval" in client.get(f"/people/{ben.id}/remove").text
    client.post(f"/people/{ben.id}/remove")
    assert not get_user(viewer=ben, user_id=ana.id).readable

    client.post("/settings/privacy/", {"to": "off"})
    assert not fresh(ana).protected


def test_a_protected_member_is_told_where_a_comment_is_public(browse, ana, ben):
    set_protected(actor=ana, protected=True)
    own, theirs = TweetFactory(actor=ana), TweetFactory(actor=ben)
    client, warning = browse(ana), "this tweet is public"
    assert warning in client.get(f"/@ben/{theirs}").text
    assert warning in client.get(f"/tweets/{theirs}/comment").text
    page = client.get(f"/@ana/{own}").text
    assert warning not in page
    assert "quote_id" not in page
    assert 'aria-pressed="false" disabled' in page


def test_the_composer_sets_who_may_comment_and_keeps_it_when_refused(browse, ana):
    form = {"text": "x" * 141, "comment_policy": "mentioned"}
    assert 'value="mentioned" selected' in browse(ana).post("/compose", form).text
    browse(ana).post("/compose", form | {"text": "Hello"})
    assert Tweet.objects.get().comment_policy == "mentioned"


@pytest.mark.parametrize(
    ("form", "reason"),
    [
        ({"comment_policy": "following"}, "Only people whom the author follows"),
        ({"comment_policy": "mentioned"}, "Only people mentioned"),
        ({"comment_policy": "everyone", "locked": "on"}, "The author has locked"),
    ],
)
def test_the_reason_stands_in_for_the_comment_box(browse, ana, ben, form, reason):
    tweet, author, reader = TweetFactory(actor=ana), browse(ana), browse(ben)
    author.post(f"/tweets/{tweet}/rules", form)
    chosen = f'value="{form["comment_policy"]}" required checked'
    assert chosen in author.get(f"/tweets/{tweet}/rules").text
    for path in (f"/@ana/{tweet}", f"/tweets/{tweet}/comment"):
        page = reader.get(path).text
        assert reason in page
        assert "<textarea" not in page
    assert "My draft" in reader.post(f"/tweets/{tweet}/comment", {"text": "My draft"}).text

    author.post(f"/tweets/{tweet}/rules", {"comment_policy": "everyone"})
    assert "<textarea" in reader.get(f"/@ana/{tweet}").text


def test_saving_under_a_moderators_lock_keeps_the_authors_own(browse, ana):
    tweet = TweetFactory(actor=ana)
    set_thread_rules(actor=ana, tweet_id=tweet, locked=True)
    set_locked_by_moderator(tweet_id=tweet, locked=True)
    browse(ana).post(f"/tweets/{tweet}/rules", {"comment_policy": "following"})
    assert Tweet.objects.get().locked_by_author


def test_an_author_hides_a_comment_and_shows_it_again(browse, ana, ben, cai):
    tweet = TweetFactory(actor=ana)
    comment = CommentFactory(actor=ben, tweet_id=tweet, text="Off topic")
    client, hide = browse(ana), f"/comments/{comment}/hide"
    assert hide in client.get(f"/comments/{comment}/menu").text
    assert hide not in browse(cai).get(f"/comments/{comment}/menu").text

    client.post(hide, {"to": "on"})
    assert "Off topic" not in browse().get(f"/@ana/{tweet}").text
    assert "Off topic" in client.get(f"/tweets/{tweet}/hidden").text
    assert browse(cai).get(f"/tweets/{tweet}/hidden").status_code == 403
    client.post(hide, {"to": "off"})
    assert "Off topic" in browse().get(f"/@ana/{tweet}").text


def test_an_empty_home_suggests_people(browse, ana):
    other = member("worth_it")
    TweetFactory(actor=other)
    assert f"/people/{other.id}/follow" in browse(ana).get("/").text
    follow(actor=ana, user_id=other.id)
    member("later")
    run_jobs()
    assert "@later" not in browse(ana).get("/").text
