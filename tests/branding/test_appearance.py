import re
from datetime import timedelta
from io import BytesIO

import pytest
from django.db import transaction
from PIL import Image, ImageDraw

from apps.accounts.mail import mail_address, site_link
from apps.branding import drawing, tasks
from apps.branding.colours import DARK, LIGHT
from apps.branding.selectors import get_appearance
from apps.branding.services import update_appearance
from apps.core.errors import Invalid
from apps.core.site import update_site
from apps.media import storage
from apps.moderation.models import LogEntry
from tests.api.client import Api
from tests.factories import TweetFactory
from tests.helpers import run_jobs
from tests.mailings.helpers import minutes_later, subscriber
from tests.media import picture
from tests.membership.mailbox import delivered

ADMIN = "/admin/appearance/"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">%s</svg>'
# As Illustrator writes one, in millimetres and on a page that is much larger than the mark.
EXPORTED = """<?xml version="1.0" encoding="iso-8859-1"?>
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [
  <!ENTITY ns_svg "http://www.w3.org/2000/svg">
]>
<svg xmlns="&ns_svg;" width="200mm" height="100mm" viewBox="0 0 200 100">
<title>Caf\xe9</title><script>alert(1)</script><style>.a{fill:#101820}</style>
<path class="a" d="M50 40h20v20H50zM80 40h70v20H80z"/></svg>""".encode("latin-1")


def opened(response):
    assert response["Content-Type"] == "image/png"
    return Image.open(BytesIO(response.content))


def saved(image):
    image.save(file := BytesIO(), "PNG")
    return file


def test_the_logo_and_the_colour_reach_pages_and_apps(browse, boss, files):
    update_site(name="Hedgerow", members_only=True)
    admin, visitor = browse(boss), browse()
    assert "/branding/" not in visitor.get("/accounts/login/").text
    assert admin.post(ADMIN, {"accent": "1D4ED8", "logo": BytesIO(EXPORTED)}).status_code == 302
    assert LogEntry.objects.get().detail == "Accent colour and Logo"

    look = Api().get("site/")["appearance"]
    assert (look["accent"], look["logo"]["replaces_name"]) == ("#1d4ed8", True)
    assert look["logo"]["width"] / look["logo"]["height"] == pytest.approx(5, abs=0.1)
    icon, sheet = (
        look[key].removeprefix("http://testserver") for key in ("icon_url", "stylesheet_url")
    )
    pages = [visitor.get("/accounts/login/"), *map(admin.get, ("/", "/nowhere", "/admin/"))]
    for page in pages:
        assert f'href="{sheet}"' in page.text
        assert f'href="{icon}"' in page.text
        assert "logo.svg" not in page.text
        assert not re.search(r"<style| style=", page.text)
    assert 'alt="Hedgerow"' in pages[0].text
    assert icon in visitor.get("/service-worker.js").text
    assert visitor.get("/favicon.ico").url == icon
    assert "--accent: #1d4ed8" in visitor.get(sheet).text
    assert "immutable" in visitor.get(sheet)["Cache-Control"]

    manifest = visitor.get("/manifest.webmanifest").json()
    assert [each["purpose"] for each in manifest["icons"]] == ["any", "any", "maskable"]
    for each in manifest["icons"]:
        assert "{}x{}".format(*opened(visitor.get(each["src"])).size) == each["sizes"]
    assert Api().get("v1/instance")["thumbnail"] == look["large_icon_url"]
    assert Api().get("v2/instance")["icon"][0]["src"] == look["icon_url"]

    # The gap between the two shapes is clear on a light page, and a white plate on a dark one.
    light, dark = (opened(visitor.get(look["logo"][key])) for key in ("url", "dark_url"))
    gap = (light.width * 28 // 100, light.height // 2)
    assert (light.getpixel(gap)[3], dark.getpixel(gap)) == (0, (255, 255, 255, 255))
    assert admin.get(f"/media/{get_appearance().logo}").status_code == 404

    admin.post(ADMIN, {"accent": "#ffd400", "remove_logo": "on"})
    assert visitor.get(sheet)["Cache-Control"] == "no-cache"
    assert visitor.get(look["logo"]["url"]).status_code == 404
    assert opened(visitor.get(icon)).size == (192, 192)
    admin.post(ADMIN, {"accent": ""})
    run_jobs()
    assert "/branding/" not in visitor.get("/accounts/login/").text
    assert files() == []


@pytest.mark.parametrize(
    ("rim", "inside", "plated"),
    [
        ("navy", "navy", [False, True]),
        ("#14532d", "#14532d", [False, True]),
        ("white", "white", [True, False]),
        ("red", "white", [False] * 2),
    ],
)
def test_a_logo_gets_a_plate_only_where_it_would_be_lost(rim, inside, plated):
    mark = Image.new("RGBA", (300, 300))
    ImageDraw.Draw(mark).ellipse((100, 100, 200, 200), inside, rim, width=6)
    drawn = [drawing.logo(mark, (100, 100), theme) for theme in (LIGHT, DARK)]
    assert [each.getpixel((9, 9))[3] == 255 for each in drawn] == plated


def test_no_mask_can_cut_a_logo_in_the_installed_apps_icon():
    mark = Image.new("RGBA", (400, 200), "black")
    ImageDraw.Draw(mark).rectangle((100, 50, 300, 150), (0, 0, 0, 0))
    icon = drawing.icon(mark, 100, maskable=True).convert("L")
    assert icon.getextrema()[0] < 50
    ImageDraw.Draw(icon).ellipse((9, 9, 91, 91), 255)
    assert icon.getextrema() == (255, 255)


def test_a_refused_picture_says_why_and_changes_nothing(db, files, tmp_path):
    (other := tmp_path / "other.png").write_bytes(picture().read())
    entity = f'<!DOCTYPE svg [<!ENTITY x SYSTEM "{other.as_uri()}">]>{SVG % "<text>&x;</text>"}'
    for why, file in [
        ("refers to another file", BytesIO((SVG % f'<image href="{other}"/>').encode())),
        ("could not be drawn", BytesIO(entity.encode())),
        ("could not be drawn", BytesIO(b"<svg><g></svg>")),
        ("blank", saved(Image.new("RGBA", (64, 64)))),
        ("too small", picture(16, 16)),
        ("not an image", BytesIO(b"%PDF-1.7")),
    ]:
        with pytest.raises(Invalid, match=why) as refusal:
            update_appearance(accent="#123", pictures={"logo": picture(64, 64), "icon": file})
        assert refusal.value.field == "icon"
    assert (get_appearance().accent, files()) == ("", [])


def test_only_administrators_change_the_site_and_keep_their_draft(browse, boss, mod):
    for path in (
        ADMIN,
        "/admin/pages/?page=terms",
        "/admin/announcements/announcement/do/announce/",
    ):
        assert browse(mod).post(path, {"accent": "#123", "text": "Mine"}).status_code == 403
    page = browse(boss).post(ADMIN, {"accent": "teal"})
    assert "hex code, such as" in page.text
    assert 'value="teal"' in page.text


def test_the_sweep_takes_only_pictures_that_were_never_committed(db, files, monkeypatch):
    update_appearance(pictures={"icon": picture(64, 64)})
    kept = sorted(files())
    with transaction.atomic():
        update_appearance(pictures={"icon": picture(64, 64)})
        transaction.set_rollback(True)
    assert len(files()) == 2 * len(kept) > 0
    monkeypatch.setattr(storage, "TIME_TO_COMMIT", timedelta(seconds=-1))
    tasks.remove_orphaned_pictures()
    assert sorted(files(with_markers=True)) == kept


def test_mail_has_the_colour_and_carries_the_logo(ana, files, with_mail):
    update_appearance(accent="#1d4ed8", pictures={"logo": picture(400, 100)})
    subscriber("dee")
    TweetFactory(actor=ana, text="Hello @dee")
    run_jobs()
    [message] = minutes_later()
    mime = message.message()
    *_, html, image = mime.walk()
    html = html.get_payload(decode=True).decode()
    assert mime.get_content_type() == "multipart/related"
    assert re.findall(r'src="(.+?)"', html) == [f"cid:{image['Content-ID'].strip('<>')}"]
    assert Image.open(BytesIO(image.get_payload(decode=True))).format == "PNG"
    assert "background:#1d4ed8;color:#ffffff" in html
    assert "#b23c0b" not in html


def test_mail_about_an_account_has_them_too(db, files, with_mail):
    update_appearance(accent="#1d4ed8", pictures={"logo": picture(400, 100)})
    link = site_link("/accounts/reset/?a=1&b=2")
    mail_address("dee@example.org", "Welcome", "<b>Hi</b>", "https://example.org/", link)
    [message] = delivered()
    _related, _alternative, text, html, image = message.message().walk()
    assert link in text.get_payload(decode=True).decode()
    html = html.get_payload(decode=True).decode()
    assert re.findall(r'src="(.+?)"', html) == [f"cid:{image['Content-ID'].strip('<>')}"]
    assert re.findall(r'href="(.+?)"', html) == [link.replace("&", "&amp;")]
    assert "background:#1d4ed8;color:#ffffff" in html
    assert "&lt;b&gt;Hi" in html
    assert "Welcome</h1>" in html
    assert "Welcome." not in html


def test_a_wide_logo_gives_its_symbol_to_the_icon():
    mark = Image.new("RGBA", (500, 100))
    ImageDraw.Draw(mark).ellipse((0, 0, 99, 99), "red")
    ImageDraw.Draw(mark).rectangle((130, 20, 499, 80), "black")
    assert drawing.icon(mark, 100, maskable=False).getpixel((50, 20)) == (255, 0, 0, 255)
