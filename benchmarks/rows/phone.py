"""What Home feels like in Chromium, slowed to a mid-range phone on slow 4G.

The newest tweet has a photo, which is then the largest paint. Chromium delays each request by the
latency, but not the opening of a connection.
"""

import json
from collections.abc import Iterator
from contextlib import closing
from http.cookies import SimpleCookie
from io import BytesIO
from pathlib import Path
from random import Random
from statistics import median
from typing import Any, Final

from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.client import HOST, Call, Client, bearer, expect
from benchmarks.report import Figure
from benchmarks.stacks import READERS, Bench
from tests.front.wire import MULTIPART, form
from tests.servers import require

VISITS: Final = 5
# The screen, the processor and the network are those of Lighthouse's phone.
SCREEN: Final[dict[str, Any]] = {
    "viewport": {"width": 412, "height": 823},
    "device_scale_factor": 1.75,
    "is_mobile": True,
    "has_touch": True,
}
CPU: Final = {"rate": 4}
NETWORK: Final = {
    "offline": False,
    "latency": 150,
    "downloadThroughput": 1_600_000 / 8,
    "uploadThroughput": 750_000 / 8,
}
# How many photos each of the newest tweets has, the oldest first.
PHOTOS: Final = (1, 0, 4, 0, 2, 0, 1)
# Each control, and what shows once it has been answered.
TAPS: Final = {
    "a like": (".post .like", ".post .like.pressed"),
    "a tweet's menu": (".post .byline .icon-button", "#dialog[open]"),
    "a photo": (".gallery a", "#viewer[open]"),
    "the composer": (".composer textarea", ".composer textarea:focus"),
}

_LOADED: Final = """() => [...document.images].every((image) => {
    const { top, bottom } = image.getBoundingClientRect();
    return image.complete || top > innerHeight || bottom <= 0;
})"""
_FILES: Final = """() => Object.fromEntries(
    performance.getEntriesByType("resource").map((file) => [file.name, file.encodedBodySize])
)"""


def phone(bench: Bench) -> Iterator[Figure]:
    stack, reader = bench.plain, READERS[0]
    post_photos(stack.client(), stack.tokens[reader])
    stack.drain()
    yield from measure(f"http://{HOST}:{stack.port}", stack.cookies[reader])


def measure(site: str, cookie: str) -> Iterator[Figure]:
    program = require("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        visits = [_visit(browser, site, cookie) for _ in range(VISITS)]

    def figure(name: str, unit: str, most: float, detail: str = "") -> Figure:
        values = [visit[name] for visit in visits]
        detail = f"the worst of {VISITS}, {max(values):.4g}{detail}"
        return Figure(f"phone: {name}", median(values), unit, at_most=most, detail=detail)

    yield figure("first largest paint", "ms", 1500, f"; a photo of {visits[0]['photo']:.0f} KB")
    yield figure("repeated largest paint", "ms", 1500)
    for name in TAPS:
        yield figure(f"a tap on {name}", "ms", 100)
    yield figure("layout shift, while loading and scrolling", "CLS", 0)
    yield figure("script and style, compressed", "KB", 100)


def post_photos(client: Client, token: str) -> None:
    random = Random(0)
    for count in PHOTOS:
        ids = []
        for _ in range(count):
            headers = bearer(token) | {"Content-Type": MULTIPART}
            upload = Call("/api/images/", headers, "POST", form(_photo(random)))
            ids.append(client.send(upload).json["id"])
        tweet = {"text": "Along the river this morning, where the herons are.", "image_ids": ids}
        headers = bearer(token) | {"Content-Type": "application/json"}
        client.send(Call("/api/tweets/", headers, "POST", json.dumps(tweet).encode()))


def _photo(random: Random) -> bytes:
    """Noise at every scale, which compresses about as badly as a landscape does."""
    size = 2000, 1500
    picture = Image.new("RGB", size)
    for width, share in ((8, 1), (32, 0.4), (128, 0.25), (512, 0.13)):
        layer = Image.frombytes("RGB", (width, width), random.randbytes(3 * width * width))
        picture = Image.blend(picture, layer.resize(size, Image.Resampling.BICUBIC), share)
    picture.save(file := BytesIO(), "JPEG", quality=90)
    return file.getvalue()


def _visit(browser: Browser, site: str, cookie: str) -> dict[str, float]:
    """Opens Home with an empty cache and scrolls down it, then opens it again and taps."""
    with closing(browser.new_context(base_url=site, **SCREEN)) as context:
        cookies = SimpleCookie(cookie).items()
        context.add_cookies([{"name": k, "value": v.value, "url": site} for k, v in cookies])
        context.add_init_script(path=Path(__file__).with_suffix(".js"))
        page = context.new_page()
        tools = context.new_cdp_session(page)
        tools.send("Network.enable")
        tools.send("Network.emulateNetworkConditions", NETWORK)
        tools.send("Emulation.setCPUThrottlingRate", CPU)
        first = _open(page)
        files = page.evaluate(_FILES)
        for _ in range(3):
            page.evaluate("scrollBy(0, innerHeight)")
            page.wait_for_function(_LOADED)
        code = sum(size for name, size in files.items() if name.endswith((".js", ".css", ".txt")))
        found = {
            "first largest paint": first["paint"],
            "photo": files[first["painted"]] / 1000,
            "script and style, compressed": code / 1000,
            "layout shift, while loading and scrolling": _felt(page)["shift"],
        }
        page.goto("about:blank")
        found["repeated largest paint"] = _open(page)["paint"]
        return found | {f"a tap on {name}": _tap(page, *tap) for name, tap in TAPS.items()}


def _open(page: Page) -> dict[str, Any]:
    page.goto("/")
    page.wait_for_function(_LOADED)
    felt = _felt(page)
    expect("/media/" in felt["painted"], f"the largest paint is not a photo: {felt}")
    return felt


def _tap(page: Page, control: str, answer: str) -> float:
    """Until the next paint, as INP counts it. Chromium reports nothing below 16 ms."""
    page.evaluate("felt.slowestTap = 16")
    page.locator(control).first.tap()
    page.wait_for_selector(answer)
    milliseconds: float = _felt(page)["slowestTap"]
    page.keyboard.press("Escape")
    page.wait_for_selector("dialog[open]", state="detached")
    _felt(page)
    return milliseconds


def _felt(page: Page) -> dict[str, Any]:
    page.wait_for_timeout(500)  # Observers hear of a paint some frames after it.
    return dict(page.evaluate("felt"))
