"""The manual's examples, and other things that only a real server shows."""

import json
import os
import re
import subprocess
from urllib.request import Request, urlopen

import pytest
from django.conf import settings

from tests.api.client import picture
from tests.servers.programs import require


@pytest.fixture(scope="module")
def token(live_site):
    return live_site.run("issue_token", "--create", "api_reader").stdout.split()[1]


def test_the_examples_print_what_the_manual_says(live_site, token, tmp_path):
    require("curl"), require("jq")
    manual = (settings.BASE_DIR / "docs/api.md").read_text()
    script, output = re.findall(r"```\w+\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "swift.png").write_bytes(picture().read())
    result = subprocess.run(
        [require("bash"), "-euo", "pipefail", "-c", script],
        env=os.environ | {"SITE": live_site.url, "TOKEN": token},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (result.stderr, result.stdout) == ("", output)


def test_a_chunked_body_arrives_whole(live_site, token):
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    chunks = iter([b'{"text": "In ', b'pieces"}'])
    with urlopen(Request(f"{live_site.url}/api/tweets/", chunks, headers)) as response:
        assert json.load(response)["text"] == "In pieces"
