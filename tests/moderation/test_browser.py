"""The desk in a real browser, on a real site with its workers."""

from playwright.sync_api import expect

from apps.ops.launcher.processes import wait_until
from tests.browser import conftest
from tests.browser.helpers import PHONE, overflows, violations
from tests.factories import PASSWORD

chromium, visit = conftest.chromium, conftest.visit

PRELUDE = """
from apps.accounts.selectors import member_id
from apps.accounts.services import create_account
from apps.accounts.viewers import viewer_for_user
from apps.moderation import selectors, services
from apps.tweets.services import post_tweet
"""
REPORT = f"""
boss = viewer_for_user(create_account(username="boss", administrator=True).id)
mina, ana, ben = (
    viewer_for_user(create_account(username=name, password="{PASSWORD}").id)
    for name in ("mina", "ana", "ben")
)
services.set_moderator(actor=boss, member_id=mina.id, moderator=True)
services.report(actor=ben, tweet_id=post_tweet(actor=ana, text="Edgy joke"), category="abuse")
post_tweet(actor=ben, text="Cheap pills")
"""
APPEAL = """
ana = viewer_for_user(member_id("ana"))
[removal] = selectors.my_sanctions(viewer=ana).results
services.appeal(actor=ana, sanction_id=removal.id, text="It was a quotation.")
"""


def test_a_report_is_decided_appealed_and_reversed(make_site, visit):
    site = make_site("--workers", "1")
    site.run("shell", "-c", PRELUDE + REPORT)
    page = visit(site, width=PHONE)

    def is_public(name, text):
        return text in page.request.get(f"/@{name}").text()

    def check():
        page.wait_for_load_state()
        assert (violations(page), overflows(page)) == ([], False)

    page.goto("/admin/")
    page.locator("[name=login]").fill("mina")
    page.locator("[name=password]").fill(PASSWORD)
    page.locator("[name=password]").press("Enter")
    page.get_by_role("link", name="Open reports").click()
    check()
    page.get_by_role("link", name="Edgy joke").click()
    page.get_by_label("Remove it").check()
    page.get_by_label("Reason").fill("Rule 3.")
    check()
    page.get_by_role("button", name="Take action").click()
    expect(page.get_by_text("No reports are waiting.")).to_be_visible()
    assert not is_public("ana", "Edgy joke")

    site.run("shell", "-c", PRELUDE + APPEAL)
    page.goto("/admin/")
    page.get_by_role("link", name="Open appeals").click()
    page.get_by_role("link", name="It was a quotation.").click()
    page.get_by_role("button", name="Grant and lift").click()
    expect(page.get_by_text("No appeals are waiting.")).to_be_visible()
    assert is_public("ana", "Edgy joke")

    page.goto("/admin/tweets/tweet/?q=pills")
    page.locator(".action-select").check()
    page.get_by_label("Action:").select_option("clean-up")
    page.get_by_role("button", name="Go").click()
    expect(page.get_by_label("Accounts")).to_have_value("ben")
    page.get_by_label("Reason").fill("Spam.")
    page.get_by_role("button", name="Clean up as spam").click()
    expect(page.get_by_text("Clean up as spam: done.")).to_be_visible()
    swept = "/admin/tweets/tweet/?show=swept"
    assert wait_until(lambda: "Cheap pills" in page.request.get(swept).text(), 30)
