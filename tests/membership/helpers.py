import time

from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value

from apps.accounts.models import User
from tests.factories import PASSWORD


def sign_up(client, username="dee", path="/accounts/signup/", **typed):
    return client.post(path, {"username": username, "password1": PASSWORD} | typed)


def sign_in(client, login="ana", password=PASSWORD, **meta):
    return client.post("/accounts/login/", {"login": login, "password": password}, **meta)


def who(client):
    user = User.objects.filter(id=client.session.get("_auth_user_id")).first()
    return user and user.username


def code_for(secret):
    return format_hotp_value(hotp_value(secret.replace(" ", ""), int(time.time()) // 30))
