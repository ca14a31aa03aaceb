"""Apps load images without their token, so an image that is not public has a signed address.

The signature names the viewer. It grants nothing more: the rule is still applied, for them.
"""

import time
from typing import Final

from django.core import signing

SIGNATURE_PARAMETER: Final = "signature"
# An address stays the same for this long, so that caches work, and is good for as long again.
SIGNATURE_WINDOW_SECONDS: Final = 6 * 3600


def sign(file: str, viewer_id: int) -> str:
    """`file` is the name of the larger size. The signature is good for both."""
    return _signer(file).sign(f"{viewer_id}.{_window()}")


def signed_viewer_id(file: str, signature: str) -> int | None:
    """Whom the signature names, unless it is forged, expired or for another image."""
    try:
        viewer_id, window = map(int, _signer(file).unsign(signature).split("."))
    except signing.BadSignature:
        return None
    return viewer_id if _window() <= window + 1 else None


def _signer(file: str) -> signing.Signer:
    return signing.Signer(salt=f"roost.media.{file}", sep=".")


def _window() -> int:
    return int(time.time()) // SIGNATURE_WINDOW_SECONDS
