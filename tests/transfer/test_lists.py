from datetime import timedelta
from io import BytesIO

import pytest
from django.utils import timezone

from apps.accounts.services import change_username
from apps.core.errors import Invalid
from apps.core.limits import Limit
from apps.follows import services as follows
from apps.follows.models import Block, Follow, FollowRequest, Mute
from apps.transfer import selectors, services
from apps.transfer.cards import ListPreview, PendingListCard
from apps.transfer.list_csv import own_host, read_list
from tests.factories import member
from tests.helpers import run_jobs, wrong_counts

HEADER = "Account address,Show boosts,Notify on new posts,Languages"


@pytest.mark.parametrize(
    "content",
    [
        f'{HEADER}\nana@a.org,true,false,"en,fr"\nben@a.org,true,false,\n'.encode(),
        b"ana@a.org,true\r\n\r\nben@a.org,false",
        b"@ana@a.org\r@Ben@A.org\r@ana@a.org\r",
        "\ufeffAccount address;Notes\nana@a.org;a, b\n;\nben@a.org;\n".encode(),
        "My people, 2024\n\nName\tHandle\nAña\tana@a.org\nBén\t'@ben@a.org\n".encode("cp1252"),
        b'sep=;\n;"ana@a.org"\n; ben@a.org \n',
        b"```csv\nana@a.org\nben@a.org\n```\n",
        b"https://a.org/@ana\nhttps://a.org/users/ben/\n",
    ],
)
def test_lists_as_people_and_spreadsheets_save_them(content):
    entries = read_list(BytesIO(content))
    assert [(each.name.lower(), each.host) for each in entries] == [
        ("ana", "a.org"),
        ("ben", "a.org"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HEADER.encode(), "lists nobody"),
        ("ana\nben".encode("utf-16-le"), "CSV UTF-8"),
        (b"PK\3\4\0\0", "workbook"),
        (b"a" * 2_000_001, "too large"),
        (b'ana\n"ben\ncai\n', "line 2"),
        ("\n".join(f"u{n}" for n in range(10_001)).encode(), "more than 10,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused_with_the_cause(content, cause):
    with pytest.raises(Invalid, match=cause):
        read_list(BytesIO(content))


def test_the_preview_sorts_people_and_reveals_nobody_hidden(ana, ben, cai):
    follows.follow(actor=ana, user_id=cai.id)
    follows.block(actor=member("dee"), user_id=ana.id)
    content = f"BEN@{own_host()}\nben\nben@elsewhere.org\ncai\ndee\nzoe\nana\nnot a name"
    preview = selectors.preview_list(viewer=ana, kind="follow", file=BytesIO(content.encode()))
    assert preview == ListPreview(
        ["ben"], ["cai"], ["dee", "zoe", "not a name"], ["ben@elsewhere.org"]
    )
    assert Follow.objects.count() == 1


@pytest.mark.parametrize(("kind", "model"), [("follow", Follow), ("block", Block), ("mute", Mute)])
def test_a_renamed_member_is_found_under_their_former_name(ana, ben, cai, kind, model):
    for each, name in ((ana, "anna"), (ben, "benjamin"), (cai, "caius")):
        change_username(actor=each, username=name)
    preview = selectors.preview_list(viewer=ana, kind=kind, file=BytesIO(b"ana\nBen\ncai\ncaius"))
    assert preview == ListPreview(matched=["benjamin", "caius"])
    # A member can also be renamed between the preview and its button.
    services.import_list(actor=ana, kind=kind, usernames=["ben", "caius"])
    run_jobs()
    assert set(model.objects.values_list("target_id", flat=True)) == {ben.id, cai.id}


@pytest.mark.parametrize("kind", ["follow", "block", "mute"])
def test_a_suspended_member_can_only_be_blocked(ana, kind):
    member("dee", suspended_until=timezone.now() + timedelta(days=1))
    preview = selectors.preview_list(viewer=ana, kind=kind, file=BytesIO(b"dee"))
    assert (preview.matched if kind == "block" else preview.not_found) == ["dee"]


@pytest.mark.parametrize(("kind", "model"), [("follow", Follow), ("block", Block), ("mute", Mute)])
def test_a_list_is_applied_and_can_be_repeated(ana, kind, model):
    people = [member() for _ in range(30)]
    for _ in range(2):
        services.import_list(actor=ana, kind=kind, usernames=[p.username for p in [*people, ana]])
        run_jobs()
    assert set(model.objects.values_list("target_id", flat=True)) == {p.id for p in people}
    assert (selectors.pending_lists(viewer=ana), wrong_counts()) == ([], {})


def test_following_obeys_blocks_protection_and_the_hourly_limit(ana, ben, cai, monkeypatch):
    follows.block(actor=ben, user_id=ana.id)
    follows.set_protected(actor=cai, protected=True)
    dee = member("dee")
    with monkeypatch.context() as patch:
        patch.setattr(follows, "FOLLOWS", Limit("few", 2, seconds=10**9))
        services.import_list(actor=ana, kind="follow", usernames=["ben", "cai", "dee"])
        run_jobs()
    assert (FollowRequest.objects.get().target_id, Follow.objects.count()) == (cai.id, 0)
    assert selectors.pending_lists(viewer=ana) == [PendingListCard("follow", 1)]
    services.resume_lists()
    run_jobs()
    assert Follow.objects.get().target_id == dee.id
