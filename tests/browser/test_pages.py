"""What holds for every page that shows tweets."""

from tests.browser.helpers import DESKTOP, PHONE, card, join, overflows, post, violations

FIRST_VISIT_BYTES = 100_000


def test_every_page_is_accessible_in_both_themes(live_site, visit):
    page, visitor = visit(live_site), visit(live_site)
    name = join(page)
    page.goto("/")
    found = violations(page)

    post(page, text=f"For @{name}, about #birds: example.com")
    page.goto("/")
    tweet = card(page, "about #birds").get_attribute("data-tweet")
    post(page, text="Worth quoting", quote_id=tweet)
    for action in ("like", "retweet", "bookmark", "pin"):
        post(page, f"/tweets/{tweet}/{action}")
    root = post(page, f"/tweets/{tweet}/comment", text="A comment").rpartition("/")[2]
    for _ in range(4):
        reply = post(page, f"/tweets/{tweet}/comment", text=f"For @{name}", parent_id=root)
    post(page, f"/comments/{root}/delete")

    lists = [f"/@{name}{tab}" for tab in ("", "/comments", "/media", "/followers")]
    panels = [f"/tweets/{tweet}{end}" for end in ("", "/likes", "/menu", "/delete", "/comment")]
    others = ["/", "/public", "/bookmarks", "/compose", "/menu", "/keys", reply, "/@nobody_at_all"]
    for who, paths in ((page, lists + panels + others), (visitor, ["/", panels[0], "/nowhere"])):
        for path in paths:
            who.goto(path)
            for width in (PHONE, DESKTOP):
                who.set_viewport_size({"width": width, "height": 800})
                assert not overflows(who), path
                # The phone's layout is the same on every page.
                if width == DESKTOP or path in ("/", panels[0], lists[0]):
                    found += violations(who)
        who.errors[:] = [error for error in who.errors if "404" not in error]
    assert found == []


def test_a_first_visit_is_small_and_can_be_installed(live_site, visit):
    member = visit(live_site)
    join(member)
    for number in range(20):
        post(member, text=f"Tweet number {number}, with a #tag and a link to example.com/{number}")
    page = visit(live_site, storage_state=member.context.storage_state())
    page.goto("/", wait_until="networkidle")
    with page.expect_response("**/links.txt") as rules:
        page.get_by_label("Your tweet").fill("This loads the counter")
    rules.value.finished()
    sizes = page.evaluate("""["navigation", "resource"].flatMap(
        (type) => performance.getEntriesByType(type).map((entry) => entry.transferSize)
    )""")
    assert 20_000 < sum(sizes) < FIRST_VISIT_BYTES

    manifest = page.request.get(page.locator("[rel=manifest]").get_attribute("href")).json()
    assert manifest["display"] == "standalone"
    assert {icon["sizes"] for icon in manifest["icons"]} == {"192x192", "512x512"}
    assert all(page.request.get(icon["src"]).ok for icon in manifest["icons"])
