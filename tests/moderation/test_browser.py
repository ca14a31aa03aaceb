"""Members and the admin in a real browser, on a real site with its workers."""

import re

from playwright.sync_api import expect

from tests.browser import conftest
from tests.browser.helpers import (
    DESKTOP,
    PHONE,
    card,
    double_click,
    eventually,
    overflows,
    violations,
)
from tests.factories import PASSWORD

chromium, visit = conftest.chromium, conftest.visit

PRELUDE = """
from apps.accounts.services import create_account
from apps.accounts.viewers import viewer_for_user
from apps.moderation import services
from apps.moderation.models import Case
from apps.tweets.services import post_tweet
"""
REPORT = f"""
boss = viewer_for_user(create_account(username="boss", administrator=True).id)
for left_by_another_test in Case.objects.filter(outcome="open"):
    services.dismiss(actor=boss, case_id=left_by_another_test.id)
mina, ana, ben = (
    viewer_for_user(create_account(username=name, password="{PASSWORD}").id)
    for name in ("mina", "ana", "ben")
)
services.set_moderator(actor=boss, member_id=mina.id, moderator=True)
post_tweet(actor=ana, text="Edgy joke")
post_tweet(actor=ben, text="Cheap pills")
"""


def sign_in(page, name, path):
    page.goto(f"/accounts/login/?next={path}")
    page.locator("[name=login]").fill(name)
    page.locator("[name=password]").fill(PASSWORD)
    page.locator("[name=password]").press("Enter")


def test_a_report_is_decided_appealed_and_reversed(live_site, visit):
    site = live_site
    site.run("shell", "-c", PRELUDE + REPORT)
    page, reporter, author = visit(site, width=PHONE), visit(site), visit(site, width=PHONE)

    def is_public(name, text):
        return text in page.request.get(f"/@{name}").text()

    def check(page=page):
        assert (violations(page), overflows(page)) == ([], False)

    sign_in(reporter, "ben", "/@ana")
    card(reporter, "Edgy joke").get_by_role("link", name="More").click()
    reporter.get_by_role("link", name="Report").click()
    reporter.get_by_label("Abuse or harassment").check()
    reporter.get_by_label("Anything to add?").fill("It is about me.")
    check(reporter)
    reporter.get_by_role("button", name="Send report").click()
    expect(reporter.get_by_text("Thank you.")).to_be_visible()

    sign_in(page, "mina", "/menu")
    page.get_by_role("link", name="Admin 1").click()
    page.get_by_role("link", name="Open reports").click()
    check()
    page.get_by_role("link", name="Edgy joke").click()
    page.get_by_label("Remove it").check()
    page.get_by_label("Reason").fill("Rule 3.")
    check()
    page.get_by_role("button", name="Take action").click()
    expect(page.get_by_text("No reports are waiting.")).to_be_visible()
    assert not is_public("ana", "Edgy joke")

    reporter.goto("/settings/reports/")
    expect(reporter.get_by_text("Action was taken")).to_be_visible()
    check(reporter)
    sign_in(author, "ana", "/settings/standing/")
    expect(author.get_by_text("Rule 3.")).to_be_visible()
    author.get_by_role("link", name="Appeal").click()
    author.get_by_label("Why should this be reversed?").fill("It was a quotation.")
    check(author)
    author.get_by_role("button", name="Send appeal").click()
    expect(author.get_by_text("Your appeal was sent.")).to_be_visible()

    page.get_by_role("button", name="Menu").click()
    page.get_by_role("link", name="Appeals").click()
    page.get_by_role("link", name="It was a quotation.").click()
    page.get_by_role("button", name="Grant and lift").click()
    expect(page.get_by_text("No appeals are waiting.")).to_be_visible()
    assert is_public("ana", "Edgy joke")
    author.reload()
    expect(author.get_by_text("Reversed")).to_be_visible()
    check(author)

    # The next report opens under the pointer, so a double click must not decide that one too.
    for about, reporting in (("ana", reporter), ("ben", author)):
        reporting.goto(f"/report?about=@{about}")
        reporting.get_by_label("Spam or a scam").check()
        reporting.get_by_role("button", name="Send report").click()
        expect(reporting.get_by_role("heading", name=f"The account @{about}")).to_be_visible()
    page.set_viewport_size({"width": DESKTOP, "height": 800})
    page.goto("/admin/moderation/case/")
    page.locator("#result_list a[href*='/case/']").first.click()
    dismiss = page.get_by_role("button", name="Dismiss", exact=True)

    def next_report_is_under_the_pointer():
        expect(page.get_by_text("Dismissed the report about @ana.")).to_be_visible()
        dismiss.hover()

    double_click(dismiss, next_report_is_under_the_pointer)
    page.get_by_label("Warn").check()
    page.get_by_label("Reason").fill("No selling.")
    page.get_by_role("button", name="Take action").click()
    expect(page.get_by_text("Upheld the report about @ben.")).to_be_visible()

    page.goto("/admin/tweets/tweet/?q=pills")
    page.locator(".action-select").check()
    page.get_by_role("button", name="Clean up as spam").click()
    expect(page.get_by_label("Accounts")).to_have_value(re.compile(r"ben  # .* Cheap pills"))
    page.get_by_label("Reason").fill("Spam.")
    page.get_by_role("button", name="Clean up as spam").click()
    expect(page.get_by_text("Clean up as spam: done.")).to_be_visible()
    swept = "/admin/tweets/tweet/?show=swept"
    eventually(lambda: "Cheap pills" in page.request.get(swept).text())
    reporter.goto("/")
    expect(reporter.get_by_role("heading", name="Your account is suspended")).to_be_visible()
    check(reporter)
