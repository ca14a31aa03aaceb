"""Roost as pip installs it: the wheel, and the newest dependencies that it allows.

This downloads them, so it runs only by name: `./run test tests/ops/wheel.py`.
"""

import gettext
import re
import subprocess
import sys
from zipfile import ZipFile

import psycopg
import pytest
import redis
import requests

from config import __version__
from config.paths import BASE_DIR
from launcher.ports import LOOPBACK, free_port
from tests.ops.helpers import api, eventually, tokens

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, BASE_DIR], check=True)
    [file] = folder.iterdir()
    return file


@pytest.fixture
def venv(wheel, tmp_path):
    venv = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    # Most of the libraries' modules are never imported, and compiling them is half of pip's work.
    install = ["--python", venv / "bin" / "python", "install", "--no-compile", wheel]
    subprocess.run([*PIP, *install], check=True)
    return venv


def test_it_carries_every_file_of_the_product_and_no_other(wheel):
    bundled = ["templates", "static", "locale", "Procfile"]
    command = ["git", "ls-files", "apps", "config", "launcher", *bundled]
    tracked = subprocess.check_output(command, cwd=BASE_DIR, text=True).splitlines()
    names = [name for name in ZipFile(wheel).namelist() if ".dist-info/" not in name]
    assert {name.partition("/")[0] for name in names} == {"apps", "config", "launcher"}
    assert {name.removeprefix("config/bundled/") for name in names} == set(tracked)


def test_the_demo_works_and_keeps_clear_of_the_installation_and_the_real_site(
    venv, make_site, tmp_path
):
    def contents():
        """All but the bytecode that Python itself caches."""
        paths = (path for path in venv.rglob("*") if "__pycache__" not in path.parts)
        return {path: path.is_dir() or path.lstat().st_mtime_ns for path in paths}

    before = contents()
    nowhere = f"{LOOPBACK}:{free_port()}"
    real = {"DATABASE_URL": f"postgres://{nowhere}/roost", "REDIS_URL": f"redis://{nowhere}"}
    site = make_site("--demo", "--workers", "1", env=real, start=False)
    site.program, site.cwd = [venv / "bin" / "roost"], tmp_path
    for name in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE"):
        site.env.pop(name, None)
    # Whatever lies in the operator's working folder is not Roost's to import.
    for name in ("apps", "config", "launcher", "regex"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(__file__)")

    assert site.run("--version").stdout == f"Roost {__version__}\n"
    site.start()
    assert [path.name for path in site.data_dir.parent.iterdir()] == ["demo"]
    assert "password" in site.output.lower()
    with psycopg.connect(site.database_url) as connection:
        assert connection.execute("SELECT count(*) FROM tweets_tweet").fetchone()[0] > 0
    for name in real:  # From here on, commands are meant for the demo.
        del site.env[name]

    german = requests.get(f"{site.url}/explore", headers={"Accept-Language": "de"}).text
    catalogue = gettext.translation("django", BASE_DIR / "locale", ["de"])
    assert catalogue.gettext("Skip to content") != "Skip to content"
    assert catalogue.gettext("Skip to content") in german

    browser = sign_in_as_the_first_administrator(site)
    for path in ("/", "/admin/", "/api/docs/"):
        page = browser.get(site.url + path, allow_redirects=False)
        assets = set(re.findall(r'"(/static/[^"#]+)', page.text))
        assert page.status_code == 200
        assert any(asset.endswith(".css") for asset in assets)
        assert {browser.get(site.url + asset).status_code for asset in assets} == {200}

    author, reader = tokens(site, "ana", "ben")
    reader_id = api(site, reader, "GET", "/api/me/")["id"]
    api(site, reader, "PUT", "/api/users/ana/follow/")
    api(site, reader, "GET", "/api/timelines/home/")
    lists = redis.Redis.from_url(site.redis_url)
    [key] = lists.keys(f"*:home:*}}{reader_id}")
    tweet_id = api(site, author, "POST", "/api/tweets/", {"text": "Hello"})["id"]
    eventually(lambda: lists.lindex(key, 0).startswith(tweet_id.to_bytes(8)))
    assert api(site, reader, "GET", "/api/timelines/home/")["results"][0]["id"] == tweet_id

    assert site.stop() == 0
    assert "Traceback" not in site.output
    assert contents() == before


def sign_in_as_the_first_administrator(site):
    browser, link = requests.Session(), re.search(r"http\S+/setup/\S+", site.output)[0]
    browser.get(link)
    password = "a long and unusual phrase"
    form = {"username": "keeper", "password1": password}
    browser.post(link, form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
    return browser
