from tests.moderation.conftest import boss, desk, mod
from tests.web.conftest import browse
from tests.web.test_mail import with_mail

__all__ = ["boss", "browse", "desk", "mod", "with_mail"]
