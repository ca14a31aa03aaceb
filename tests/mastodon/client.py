"""Mastodon's API as an app sees it, in this process."""

import re

from apps.accounts.oauth import selectors, services
from tests.api.client import Api


def oauth_token(member, scope):
    made = services.register_app(
        address="test", name="Test", redirect_uris=[services.OUT_OF_BAND], scope=scope
    )
    client = {"client_id": made.client_id, "client_secret": made.client_secret}
    consent = selectors.consent(client | {"response_type": "code", "scope": scope})
    code = services.approve(actor=member, consent=consent)
    grant = client | {"grant_type": "authorization_code", "code": code}
    return services.grant_token(address="test", parameters=grant)[0]


class App(Api):
    """Paths start after `/api/`, and every success is 200."""

    def __init__(self, member=None, scope="read write"):
        super().__init__()
        if member:
            self.id = str(member.id)
            self.use(oauth_token(member, scope))

    def use(self, token):
        self.token = token
        self.http.defaults["HTTP_AUTHORIZATION"] = f"Bearer {token}"
        return self

    def post(self, path, body=None, status=200, **options):
        return self.call("POST", path, body, status, **options)

    def say(self, text="Hello", **fields):
        return self.post("v1/statuses", {"status": text, **fields})["id"]

    def ids(self, path):
        return [item["id"] for item in self.get(path)]

    def walk(self, path, rel="next"):
        """The ids on each page, following the Link header to its end."""
        pages = []
        while path:
            response = self.send("GET", path)
            assert response.status_code == 200, response.content
            if page := [item["id"] for item in response.json()]:
                pages.append(page)
            link = re.search(rf'<([^>]+)>; rel="{rel}"', response.get("Link", ""))
            path = link and link[1]
        return pages
