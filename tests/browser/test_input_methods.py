"""Typing through Chromium's own path for input methods."""

import re

from playwright.sync_api import expect

from tests.browser.helpers import Member, hold, join
from tests.browser.patience import hasty, settle


class InputMethod:
    def __init__(self, page):
        self.session = page.context.new_cdp_session(page.context.pages[0])

    def compose(self, text):
        caret = {"selectionStart": len(text), "selectionEnd": len(text)}
        self.session.send("Input.imeSetComposition", {"text": text, **caret})

    def confirm(self, text):
        self.session.send("Input.insertText", {"text": text})

    def press(self, key):
        """As a key that the input method has used. Safari sends it after the word is confirmed."""
        for type_ in ("rawKeyDown", "keyUp"):
            event = {"type": type_, "key": key, "code": key, "windowsVirtualKeyCode": 229}
            self.session.send("Input.dispatchKeyEvent", event)

    def write(self, reading, word):
        """With the keys that choose and confirm it, in Chromium's order and then in Safari's."""
        self.compose(reading)
        for key in ("ArrowDown", "Escape", "Enter"):
            self.press(key)
        self.confirm(word)
        for key in ("Enter", "Escape"):
            self.press(key)


def test_nothing_interrupts_a_composition(live_site, visit):
    page, friend = visit(live_site), Member(live_site, "ime")
    join(page)
    page.goto("/")
    ime = InputMethod(page)

    page.locator(".rail .write").click()
    text = page.locator("#dialog textarea")
    text.fill("@ana example.com مرحبا")
    expect(text).to_have_css("direction", "rtl")
    text.fill("")
    ime.write("こんにちは", "今日は")
    half = f"＠{friend.name[:-1]}"
    ime.compose(half)
    option = page.get_by_role("option", name=friend.name)
    expect(option).to_be_visible()
    ime.write(half, half)
    expect(text).to_have_value(f"今日は{half}")
    option.click()
    expect(text).to_have_value(f"今日は@{friend.name} ")

    page.locator("#dialog [data-emoji]").click()
    search = page.locator(".emoji-search input")
    expect(search).to_be_focused()
    ime.write("cat", "cat")
    expect(search).to_have_value("cat")
    expect(text).to_have_value(f"今日は@{friend.name} ")

    to_friend = re.search(r"/messages/to/\d+", page.request.get(f"/@{friend.name}").text())[0]
    page.goto(to_friend)
    text = page.get_by_role("textbox", name="Your message")
    text.click()
    ime.write("いち", "一")
    settle(page)
    expect(text).to_have_value("一")
    text.press("Enter")
    page.wait_for_url(re.compile(r"/messages/\d+"))

    # The answer to one message comes while the next is being composed.
    text.fill("二")
    held = hold(page, "**/send")
    hasty(page).keyboard.press("Enter")
    route = held()
    ime.compose("さ")
    route.continue_()
    expect(page.locator(".message").filter(has_text="二")).to_be_visible()
    settle(page)
    ime.compose("さん")
    ime.confirm("三")
    expect(text).to_have_value("三")
