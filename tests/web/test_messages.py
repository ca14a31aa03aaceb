"""The pages of direct messages, as a browser without JavaScript has them."""

import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.core.site import update_site
from apps.follows.services import block, follow, set_protected
from apps.messaging import services
from apps.messaging.models import Conversation
from apps.tweets.services import upload_image
from tests.factories import TweetFactory, member
from tests.media import picture
from tests.messaging.helpers import badge, group, history, listed, opened, pair, say, write_to


def shown(response):
    return re.findall(r'<p class="text" dir="auto"[^>]*>(.*?)</p>', response.text)


def is_hidden(response, link):
    return " hidden" in re.search(rf'<a [^>]*id="{link}"[^>]*>', response.text)[0]


def envelope(client):
    [link] = re.findall(r'<a href="/messages".*', client.get("/bookmarks").text)
    return "".join(re.findall(r'"badge">(.*?)<', link))


def test_a_first_message_from_a_profile_is_a_request_until_it_is_answered(browse, ana, ben):
    hers, his = browse(ana), browse(ben)
    address = f"/messages/to/{ben.id}"
    assert f'href="{address}"' in hers.get("/@ben").text
    assert hers.get(address).status_code == 200
    assert not Conversation.objects.exists()

    for _ in range(2):
        page = hers.post(address, {"text": "<b>", "nonce": "n", "file0": picture()}, follow=True)
    assert shown(page) == ["&lt;b&gt;"]
    [conversation] = listed(ben, "requests")
    assert hers.get(address).url == (path := f"/messages/{conversation}")
    assert hers.get("/drafts/sent?nonce=n").json()["text"] == "<b>"

    assert (envelope(his), "&lt;b&gt;" in his.get("/messages/requests").text) == ("", True)
    assert "/media/" not in his.get(path).text
    assert "/media/" in his.post(f"{path}/send", {"text": "Hello"}, follow=True).text
    assert envelope(hers) == "1"
    assert '"of-messages"><b class="badge">1<' in hers.get("/newer").text


def test_only_what_a_page_has_shown_is_marked_as_read(browse, ana, ben):
    client, conversation = browse(ana), pair(ben, ana)
    first = say(ben, conversation)
    assert f'name="up_to_id" value="{first}"' in client.get(f"/messages/{conversation}").text
    say(ben, conversation)
    assert opened(ana, conversation).unread_count == 2
    client.post(f"/messages/{conversation}/read", {"up_to_id": first})
    assert opened(ana, conversation).unread_count == 1


def test_a_long_conversation_opens_where_reading_stopped_and_leads_both_ways(browse, ana, ben):
    client, conversation = browse(ana), pair(ben, ana)
    path, ids = f"/messages/{conversation}", [say(ben, conversation, str(n)) for n in range(50)]
    services.mark_read(actor=ana, conversation_id=conversation, up_to_id=ids[11])
    for query, numbers, older, newer in [
        ("", range(2, 42), True, True),
        (f"?cursor={ids[2]}", range(2), False, True),
        (f"?at={ids[41]}", range(31, 50), True, False),
        ("?latest", range(20, 50), True, False),
    ]:
        page = client.get(path + query)
        assert shown(page) == [str(number) for number in numbers]
        assert (is_hidden(page, "earlier"), is_hidden(page, "later")) == (not older, not newer)
    assert re.search(
        rf'"first-unread".*</p>\s*<article [^>]*id="m{ids[12]}"', client.get(path).text
    )
    assert shown(client.get(f"{path}/news?after={ids[47]}")) == ["48", "49"]
    for query in ("?at=x", "?cursor=x", "/news?after=-1"):
        assert client.get(path + query).status_code == 400


def test_a_refusal_keeps_the_draft_and_says_why(browse, ana, ben):
    client, conversation = browse(ana), pair(ana, ben)
    send, image = f"/messages/{conversation}/send", upload_image(actor=ana, file=picture()).id
    page = client.post(send, {"text": "a" * 5001, "image_id": image})
    assert (page.status_code, "a" * 5001 in page.text) == (400, True)
    assert f'name="image_id" value="{image}"' in page.text

    client.post(send, {"text": "One", "nonce": "n"})
    page = client.post(send, {"text": "One more", "nonce": "n"})
    assert (page.status_code, "already sent" in page.text) == (409, True)
    assert 'name="nonce" value="n"' not in page.text

    there = {"HX-Request": "true", "HX-Current-URL": f"http://testserver/messages/{conversation}"}
    assert browse(ben).post(f"/people/{ana.id}/block", headers=there)["HX-Refresh"] == "true"
    page = client.post(send, {"text": "Still there?"})
    assert (page.status_code, "Still there?</textarea>" in page.text) == (403, True)
    assert "You cannot send" in page.text
    assert "block" not in page.text.lower()
    assert "You blocked @ana" in browse(ben).get(f"/messages/{conversation}").text
    assert browse(ben).get(f"/messages/{conversation}/details").text.count("@ana") == 1
    assert history(ana, conversation) == ["One"]


def test_a_group_from_its_start_until_one_leaves(browse, ana, ben):
    client, cy, dee = browse(ana), member("cy"), member("dee")
    page = client.post("/messages/new", {"to": "@ben", "q": "cy", "find": ""})
    assert re.findall(r'name="to" value="@(\w+)"( checked)?', page.text) == [
        ("ben", " checked"),
        ("cy", ""),
    ]
    assert client.post("/messages/new", {"to": "@ben"}).url == f"/messages/to/{ben.id}"
    page = client.post("/messages/new", {"to": ["@ben", "@nobody"], "name": "<Us>"})
    assert (page.status_code, 'value="&lt;Us&gt;"' in page.text) == (403, True)
    form = {"to": ["@ben", "@cy"], "name": "<Us>", "nonce": "n"}
    [path] = {client.post("/messages/new", form).url for _ in range(2)}

    client.post(f"{path}/send", {"text": "Before"})
    assert "none of the earlier messages" in client.get(f"{path}/add").text
    client.post(f"{path}/add", {"to": "@dee"})
    page = browse(dee).get(path)
    assert (shown(page), "since you were added" in page.text) == ([], True)

    assert client.post(f"{path}/details", {"name": "x" * 101}).status_code == 400
    client.post(f"{path}/details", {"name": "<We>"})
    assert "named the group “<bdi>&lt;We&gt;</bdi>”" in client.get(path).text
    block(actor=ana, user_id=cy.id)
    assert "do not see each other" in client.get(path).text
    assert f"{path}/remove/{cy.id}" in client.get(f"{path}/details").text
    assert "/remove/" not in browse(ben).get(f"{path}/details").text
    client.post(f"{path}/remove/{cy.id}")
    assert browse(cy).get(path).status_code == 404

    client.post(f"{path}/archive", {"to": "on"})
    assert [path in client.get(f"/messages{end}").text for end in ("", "/archived")] == [0, 1]
    client.post(f"{path}/leave")
    page = client.post(f"{path}/send", {"text": "Too late"})
    assert (page.status_code, "Too late</textarea>" in page.text) == (404, True)


def test_a_leader_removes_by_name_somebody_who_has_blocked_them(browse, ana, ben, cai):
    path, hers = f"/messages/{group(ana, ben, cai)}", browse(ana)
    assert "Their username" not in hers.get(f"{path}/details").text
    block(actor=ben, user_id=ana.id)
    assert "hides this group’s leader" in browse(ben).get(f"{path}/details").text
    assert '@ana <span class="tag">Leader' in browse(cai).get(f"{path}/details").text
    page = hers.get(f"{path}/details").text
    assert ("Their username" in page, "@ben" in page) == (True, False)
    assert browse(cai).post(f"{path}/remove", {"username": "ben"}).status_code == 403
    page = hers.post(f"{path}/remove", {"username": "bem"})
    assert (page.status_code, page.text.count("Nobody in this group has")) == (400, 1)
    hers.post(f"{path}/remove", {"username": " @Ben"})
    assert listed(ben) == []


def test_editing_deleting_and_searching(browse, ana, ben):
    client, conversation = browse(ana), pair(ana, ben)
    path = f"/message/{(message := say(ana, conversation, 'A heron'))}"
    assert browse(ben).get(f"{path}/edit").status_code == 403
    assert client.post(f"{path}/edit", {"text": ""}).status_code == 400
    page = client.post(f"{path}/edit", {"text": "An <egret> & amp"}, follow=True)
    assert "· Edited" in page.text

    found = browse(ben).get("/messages/search?q=egret+amp").text
    assert "An &lt;<mark>egret</mark>&gt; &amp; <mark>amp</mark>" in found
    assert f'href="/messages/{conversation}?at={message}"' in found
    assert "No messages found" in browse(member()).get("/messages/search?q=egret").text
    for query in ("(", "\0", "x" * 3000):
        assert client.get("/messages/search", {"q": query}).status_code in (200, 400)

    for _ in range(2):
        page = client.post(f"{path}/delete", follow=True)
    assert (shown(page), "This message was deleted." in page.text) == ([], True)


def test_a_shared_tweet_shows_only_to_those_who_may_see_it(browse, ana, ben):
    client, conversation, author = browse(ana), pair(ana, ben), member()
    follow(actor=ana, user_id=author.id)
    set_protected(actor=author, protected=True)
    path = f"/tweets/{TweetFactory(actor=author, text='Secret')}"
    assert f"{path}/send" in client.get(f"{path}/menu").text
    assert client.post(f"{path}/send", {"text": "Look"}).status_code == 400
    for _ in range(2):
        client.post(f"{path}/send", {"to": conversation, "text": "Look", "nonce": "n"})
    assert shown(client.get(f"/messages/{conversation}")) == ["Look", "Secret"]
    assert shown(browse(ben).get(f"/messages/{conversation}")) == ["Look"]


def test_the_members_choice_and_the_sites_switch(browse, ana, ben):
    client, conversation = browse(ana), write_to(member(), ana)
    client.post(f"/messages/{conversation}/decline")
    assert badge(ana) == (0, 0)
    client.post("/settings/messages/", {"who_may_write": "nobody"})
    assert 'value="nobody" required checked' in client.get("/settings/messages/").text
    assert "data-closed" in browse(ben).get(f"/messages/to/{ana.id}").text

    update_site(direct_messages=False)
    assert 'href="/messages' not in browse(ben).get("/@ana").text
    assert "turned off" in client.get("/messages").text


def test_statements_do_not_grow_with_the_list_or_the_conversation(browse, ana, ben):
    client, conversation, counts = browse(ana), group(ana, ben), []
    paths = ("/messages", f"/messages/{conversation}?latest", "/messages/search?q=heron")
    for added in (1, 5):
        for _ in range(added):
            say(ana, pair(ana, member()), "A heron")
            say(ben, conversation, "A heron", tweet_id=TweetFactory())
        with CaptureQueriesContext(connection) as queries:
            assert all("heron" in client.get(path).text for path in paths)
        counts.append(len(queries))
    assert counts[0] == counts[1]
