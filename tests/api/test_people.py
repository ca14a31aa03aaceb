from datetime import timedelta

from django.utils import timezone

from apps.follows.models import Mute


def test_changing_a_profile_is_all_or_nothing(as_ana, visitor):
    changed = as_ana.patch("me/", {"display_name": "Ana B", "link": "example.org"})
    assert (changed["display_name"], changed["link"]) == ("Ana B", "https://example.org")
    assert "bio" in as_ana.patch("me/", {"protected": True, "bio": "x" * 161}, 400)
    assert as_ana.get("me/") == as_ana.patch("me/", {}) == visitor.get("users/ana/") == changed


def test_following_can_be_repeated_and_undone(as_ana, as_ben, visitor):
    as_ben.follow("ana")
    ana = as_ben.follow("ana")
    assert (ana["following"], ana["follower_count"]) == (True, 1)
    assert visitor.all("users/ana/followers/", "username") == ["ben"]
    assert visitor.all("users/ben/following/", "username") == ["ana"]
    as_ben.delete("users/ana/follow/"), as_ben.delete("users/ana/follow/")
    assert visitor.all("users/ana/followers/") == []
    as_ben.put("users/ben/follow/", status=400)
    as_ben.put("users/nobody/follow/", status=404)


def test_a_protected_account_chooses_its_followers(as_ana, as_ben, as_cai):
    as_ana.patch("me/", {"protected": True})
    tweet = f"tweets/{as_ana.tweet()}/"
    assert as_ben.follow("ana")["requested"] is as_cai.follow("ana")["requested"] is True
    assert as_ana.all("follow-requests/?limit=1", "username") == ["cai", "ben"]
    assert as_ben.get(tweet, 404) == as_ben.get("tweets/1/", 404)

    as_ana.put("follow-requests/ben/")
    as_ana.delete("follow-requests/cai/")
    assert as_ana.all("follow-requests/") == []
    as_ben.get(tweet)
    as_cai.get(tweet, 404)

    as_ana.delete("me/followers/ben/")
    as_ben.get(tweet, 404)


def test_a_block_makes_a_member_look_missing(as_ana, as_ben):
    as_ana.put("users/ben/block/")
    assert as_ana.all("blocks/", "username") == ["ben"]
    for part in ("", "tweets/", "comments/", "media/", "pinned/", "followers/", "following/"):
        assert as_ben.get(f"users/ana/{part}", 404) == as_ben.get(f"users/nobody/{part}", 404)
    as_ana.delete("users/ben/block/")
    as_ben.get("users/ana/")


def test_muting_for_good_or_for_a_time(as_ana, as_ben):
    tweet = as_ben.tweet()
    as_ana.put("users/ben/mute/")
    assert (as_ana.all("mutes/", "username"), as_ana.all("timelines/public/")) == (["ben"], [])
    assert Mute.objects.get().until is None

    start = timezone.now()
    as_ana.put("users/ben/mute/", {"duration": 3600})
    assert start <= Mute.objects.get().until - timedelta(hours=1) <= timezone.now()
    assert "duration" in as_ana.put("users/ben/mute/", {"duration": 10**15}, 400)

    as_ana.delete("users/ben/mute/")
    assert (as_ana.all("mutes/"), as_ana.all("timelines/public/")) == ([], [tweet])


def test_a_handle_changes_with_the_rest_or_not_at_all(as_ana, ben):
    before = as_ana.get("me/")
    assert "username" in as_ana.patch("me/", {"bio": "New", "username": "BEN"}, 400)
    assert "username" in as_ana.patch("me/", {"username": "a\ud800"}, 400)
    assert as_ana.get("me/") == before
    as_ana.patch("me/", {"bio": "New", "username": "anita"})
    assert as_ana.get("users/anita/")["bio"] == "New"
    assert as_ana.get("users/ana/")["username"] == "anita"
    assert as_ana.all("users/ana/tweets/") == []
    assert as_ana.put("users/ana/mute/", status=404)
