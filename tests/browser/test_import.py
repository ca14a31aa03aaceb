from zipfile import ZipFile

from playwright.sync_api import expect

from tests.browser.helpers import PHONE, Member, card, join, overflows, violations
from tests.browser.patience import hasty
from tests.factories import PASSWORD
from tests.media import picture
from tests.transfer.archives import START, archive, listing, protection, tweet


def choose(page, content, name="twitter.zip"):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("[name=file]").set_input_files(file)


def press(page, label):
    page.locator("main").get_by_role("button", name=label, exact=True).click()


def test_an_archive_is_previewed_imported_and_undone(live_site, visit):
    page = visit(live_site, width=PHONE)
    name = join(page)
    page.goto("/settings/import/")
    choose(page, b"not a zip")
    press(page, "Upload")
    expect(page.get_by_role("alert")).to_contain_text("This is not a zip file")
    page.errors.clear()

    items = [
        tweet(1, "Herons &amp; egrets", media=["a.png"]),
        tweet(2, "And a bittern", answers=1),
        tweet(3, "RT @other: hello"),
        tweet(4, "For my Circle"),
    ]
    extra = {
        "data/twitter-circle-tweet.js": listing(items[3:]),
        "data/protected-history.js": protection([("Protect", START)]),
    }
    choose(page, archive(items, photos={"1-a.png": picture().read()}, extra=extra).read())
    press(page, "Upload")
    for words in ("0 tweets", "2 protected posts", "1 tweet that was only for your Circle"):
        expect(page.get_by_text(words, exact=True)).to_be_visible()
    assert (violations(page), overflows(page)) == ([], False)
    press(page, "Preview with protected posts")
    for words in ("1 tweet", "1 comment", "1 image", "1 retweet", "Everyone, signed in or not."):
        expect(page.get_by_text(words, exact=True)).to_be_visible()
    press(page, "Import")
    expect(page.get_by_text("The import is done.")).to_be_visible()
    report = page.url

    page.get_by_role("link", name="See your tweets").click()
    heron = card(page, "Herons & egrets")
    expect(heron).to_contain_text("2015")
    expect(page.locator("main article")).to_have_count(1)
    expect(heron.locator("img[src^='/media/']")).to_have_js_property("naturalWidth", 40)

    page.goto(report)
    page.get_by_role("link", name="Undo this import").click()
    press(page, "Undo the import")
    expect(page.get_by_text("This import was undone.")).to_be_visible()
    page.goto(f"/@{name}")
    expect(page.locator("main article")).to_have_count(0)


def test_a_list_stops_waiting_without_a_reload(live_site, visit):
    other = Member(live_site).name
    page = visit(live_site, width=PHONE)
    join(page)
    page.goto("/settings/import/lists/")
    page.get_by_label("The list holds").select_option("block")
    choose(page, other.encode(), "blocks.csv")
    press(page, "Preview")
    with live_site.frozen("slow"):
        press(page, "Block 1 person")
        expect(page.get_by_text("Your list was accepted.")).to_be_visible()
        expect(page.get_by_text("1 to go")).to_be_visible()
    expect(page.get_by_text("No list is waiting any more.")).to_be_visible()
    expect(page.get_by_text("1 to go")).to_have_count(0)
    assert f"@{other}" in page.request.get("/settings/blocks/").text()


def test_a_member_exports_leaves_and_comes_back(live_site, visit):
    page = visit(live_site)
    name = join(page)
    page.goto("/settings/export/")
    press(page, "Make an export")
    with page.expect_download() as download:
        hasty(page).get_by_role("link", name="Download").click()
    assert "tweets.json" in ZipFile(download.value.path()).namelist()

    page.get_by_role("link", name="Delete account").click()
    page.locator("[name=password]").fill(PASSWORD)
    press(page, f"Delete @{name}")
    expect(page.get_by_text("Your account is hidden.")).to_be_visible()
    assert page.request.get(f"/@{name}").status == 404

    page.locator("[name=login]").fill(name)
    page.locator("[name=password]").fill(PASSWORD)
    page.locator("[name=password]").press("Enter")
    expect(page.get_by_text("Your account will not be deleted.")).to_be_visible()
    assert page.request.get(f"/@{name}").status == 200
