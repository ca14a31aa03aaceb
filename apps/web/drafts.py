"""What a composer sent, kept so that a refusal can hand all of it back."""

import hashlib
from contextlib import suppress
from typing import Self

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest
from msgspec import Struct

from apps.accounts.viewers import Viewer
from apps.core.errors import DomainError, Invalid, NotFound
from apps.core.inputs import parse_number
from apps.tweets.models import CommentPolicy
from apps.tweets.services import check_image_count, describe_image, upload_image


class Attachment(Struct):
    id: int
    preview_url: str
    alt: str


class Draft(Struct):
    text: str
    nonce: str
    key: str | None  # The idempotency key.
    about_id: int | None  # The tweet that it quotes, or the comment that it answers.
    images: list[Attachment]
    comment_policy: str

    @classmethod
    def read(cls, request: HttpRequest, *, about: str) -> Self:
        form = request.POST if request.method == "POST" else request.GET
        text, nonce = form.get("text", ""), request.POST.get("nonce", "")
        about_id = parse_number(about, form.get(about, "")) if form.get(about) else None
        images = [
            Attachment(
                parse_number("image_id", id_),
                form.get(f"preview-{id_}", ""),
                form.get(f"alt-{id_}", ""),
            )
            for id_ in request.POST.getlist("image_id")
            if f"remove-{id_}" not in form
        ]
        # Back brings up the same nonce, so the content is part of the key: an edit is a new post.
        files = [(_digest(file), form.get(f"alt-{name}", "")) for name, file in _files(request)]
        attached = [(image.id, image.alt) for image in images]
        policy = form.get("comment_policy", CommentPolicy.EVERYONE.value)
        content = (nonce, request.path, text, about_id, policy, attached, files)
        key = hashlib.sha256(ascii(content).encode()).hexdigest() if nonce else None
        return cls(text, nonce, key, about_id, images, policy)

    def store_images(self, request: HttpRequest, actor: Viewer) -> None:
        """Save descriptions, and take in the form's files. One bad file does not lose the rest."""
        check_image_count(len(self.images) + len(_files(request)))
        for image in self.images:
            # Posting tells an expired image from one that this same form has posted already.
            with suppress(NotFound):
                describe_image(actor=actor, image_id=image.id, alt=image.alt)
        refusals: list[DomainError] = []
        for name, file in _files(request):
            try:
                card = upload_image(actor=actor, file=file, alt=request.POST.get(f"alt-{name}", ""))
                self.images.append(Attachment(card.id, card.preview_url, card.alt))
            except Invalid as error:
                refusals.append(Invalid(error.field, f"{file.name}: {error.message}"))
        if refusals:
            raise refusals[0]


def _digest(file: "UploadedFile[bytes]") -> str:
    """Phones give every photo the same name, so only the content tells two apart."""
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()


def _files(request: HttpRequest) -> list[tuple[str, "UploadedFile[bytes]"]]:
    return [(name, file) for name, files in request.FILES.lists() for file in files]
