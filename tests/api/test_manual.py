"""The manual's examples, and other things that only a real server shows."""

import os
import re
import subprocess
import sys

import pytest
import requests
from django.conf import settings

from tests.api.client import picture
from tests.servers.programs import require


@pytest.fixture(scope="module")
def tokens(live_site):
    names = ("api_reader", "api_bot", "api_caller", "api_tooter")
    issued = live_site.run("issue_token", "--create", *names).stdout
    return dict(line.split() for line in issued.splitlines())


def examples(page):
    return re.findall(r"```\w+\n(.*?)```", (settings.BASE_DIR / page).read_text(), re.DOTALL)


@pytest.fixture
def run(live_site, tokens, tmp_path):
    def output_of(name, *command):
        environment = os.environ | {"SITE": live_site.url, "TOKEN": tokens[name]}
        result = subprocess.run(
            command, env=environment, cwd=tmp_path, capture_output=True, text=True
        )
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    return output_of


@pytest.fixture
def call(live_site, tokens):
    def answer(name, method, path, **options):
        headers = {"Authorization": f"Bearer {tokens[name]}", "Content-Type": "application/json"}
        url = f"{live_site.url}/api/{path}"
        response = requests.request(method, url, headers=headers, timeout=30, **options)
        response.raise_for_status()
        return response.json()

    return answer


def test_the_first_session_prints_what_the_manual_says(run, tmp_path):
    require("curl"), require("jq")
    script, output, _bot = examples("docs/api.md")
    (tmp_path / "swift.png").write_bytes(picture().read())
    assert run("api_reader", require("bash"), "-euo", "pipefail", "-c", script) == output


def test_the_bot_answers_each_post_once_and_passes_over_a_closed_thread(run, call):
    def post(path, **fields):
        return call("api_caller", "POST", path, json={"text": "@api_bot", **fields})["id"]

    thread = f"tweets/{post('tweets/')}/comments/"
    post("tweets/", comment_policy="following")
    post(thread)
    bot = ("api_bot", sys.executable, "-c", examples("docs/api.md")[-1])
    assert [line[:3] for line in run(*bot).splitlines()] == ["201", "403", "201"]
    assert run(*bot) == ""
    mention, answer = call("api_caller", "GET", f"{thread}?sort=old")["results"]
    assert [each["text"] for each in (answer, *mention["replies"])] == ["Chirp!", "Chirp!"]


def test_the_example_for_mastodons_api_posts_and_replies(live_site, tokens, call):
    [script] = examples("docs/mastodon-api.md")
    script = script.replace("https://roost.example.org", live_site.url)
    exec(script.replace("TOKEN", tokens["api_tooter"]), {})
    [tweet] = call("api_tooter", "GET", "users/api_tooter/tweets/")["results"]
    assert tweet["comment_count"] == 1


def test_a_chunked_body_arrives_whole(call):
    chunks = iter([b'{"text": "In ', b'pieces"}'])
    assert call("api_reader", "POST", "tweets/", data=chunks)["text"] == "In pieces"
