"""Somebody else's app has no business with a member's addresses and browsers."""

from rest_framework.request import Request

from apps.accounts import services
from apps.accounts.sign_ins import SignIn, sign_ins
from apps.api.private import Private


class SignIns(Private):
    def get(self, request: Request) -> list[SignIn]:
        """The browsers in which you are signed in, newest first."""
        return sign_ins(viewer=self.viewer)

    def delete(self, request: Request) -> None:
        """Sign out of every browser. Tokens stay."""
        services.end_other_sign_ins(actor=self.viewer)


class OneSignIn(Private):
    def delete(self, request: Request, sign_in_id: int) -> None:
        """Sign out of one browser."""
        services.end_sign_in(actor=self.viewer, id_=sign_in_id)
