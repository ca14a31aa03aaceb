"""What a composer sent, kept so that a refusal can hand all of it back."""

import hashlib
from contextlib import suppress
from typing import Any, Self

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest
from django.utils.translation import gettext as _
from msgspec import Struct

from apps.accounts.viewers import Viewer
from apps.core import formats
from apps.core.errors import DomainError, Invalid, NotFound
from apps.core.inputs import parse_number
from apps.tweets import parts
from apps.tweets.models import CommentPolicy
from apps.tweets.parts.images import Images, check_image_count
from apps.tweets.parts.video import VideoUploadCard
from apps.tweets.selectors import get_video
from apps.tweets.services import describe_image, upload_image
from apps.tweets.services.videos import describe_video, discard_video, fingerprint, upload_video


class Attachment(Struct):
    id: int
    preview_url: str
    alt: str


class Draft(Struct):
    text: str
    nonce: str  # Names the draft, from its first letter until it is sent.
    about_id: int | None  # The tweet that it quotes, or the comment that it answers.
    images: list[Attachment]
    comment_policy: str
    inputs: dict[str, Any]  # Of its parts, as the form gave them.
    video: VideoUploadCard | None = None

    @classmethod
    def read(cls, request: HttpRequest, *, about: str) -> Self:
        form = request.POST if request.method == "POST" else request.GET
        text, nonce = form.get("text", ""), request.POST.get("nonce", "")
        about_id = parse_number(about, form.get(about, "")) if form.get(about) else None
        inputs = parts.read_form(request.POST)
        images = [
            Attachment(id_, form.get(f"preview-{id_}", ""), form.get(f"alt-{id_}", ""))
            for id_ in inputs[Images.input_name]
        ]
        policy = form.get("comment_policy", CommentPolicy.EVERYONE.value)
        return cls(
            text=text,
            nonce=nonce,
            about_id=about_id,
            images=images,
            comment_policy=policy,
            inputs=inputs,
        )

    @property
    def key(self) -> str | None:
        """One draft makes one post at most, however often it is sent and however it changes."""
        return idempotency_key(self.nonce) if self.nonce else None

    def store_files(self, request: HttpRequest, actor: Viewer) -> None:
        """A refused image does not lose the video, nor the other way round."""
        try:
            self._store_video(request, actor)
        finally:
            self._store_images(request, actor)

    def _store_video(self, request: HttpRequest, actor: Viewer) -> None:
        """Posting then refuses a video that is not ready, and the form shows how far it is."""
        form, file = request.POST, request.FILES.get("video")
        if "remove-video" in form:
            with suppress(NotFound):
                discard_video(
                    actor=actor, video_id=parse_number("video_id", form.get("video_id", ""))
                )
        if file:
            key = idempotency_key(self.nonce, "video", fingerprint(file)) if self.nonce else None
            try:
                video = upload_video(actor=actor, file=file, idempotency_key=key)
            except NotFound:  # This draft had the same file before, and it was removed.
                video = upload_video(actor=actor, file=file)
            except DomainError as error:
                error.message = f"{file.name}: {error.message}"
                raise
            self.inputs["video_id"] = video.id
        # Posting tells an expired video from one that this same draft has posted already.
        with suppress(NotFound):
            if video_id := self.inputs["video_id"]:
                video = get_video(viewer=actor, video_id=video_id)
                if video.error:
                    raise Invalid("video_id", video.error)
                self.video, video.alt = video, form.get("alt-video", "")
                try:
                    describe_video(actor=actor, video_id=video_id, alt=video.alt)
                except Invalid as error:
                    message = _("The video's description: %(reason)s")
                    raise Invalid(error.field, message % {"reason": error.message}) from None

    def _store_images(self, request: HttpRequest, actor: Viewer) -> None:
        """Save descriptions, and take in the form's files. One bad file does not lose the rest."""
        files = _files(request)
        check_image_count(len(self.images) + len(files))
        refusals: list[Invalid] = []
        for place, (name, file) in enumerate(files):
            try:
                card = upload_image(
                    actor=actor, file=file, idempotency_key=self._key_of(name, file)
                )
            except Invalid as error:
                refusals.append(Invalid(error.field, f"{file.name}: {error.message}"))
            except DomainError as error:
                # No page can hand a file back, so sending the form again would post without these.
                names = formats.listed(str(lost.name) for _field, lost in files[place:])
                error.message += " " + _("Choose these again: %(names)s") % {"names": names}
                raise
            else:
                alt = request.POST.get(f"alt-{name}", "")
                self.images.append(Attachment(card.id, card.preview_url, alt))
                self.inputs[Images.input_name].append(card.id)
        for number, image in enumerate(self.images, start=1):
            try:
                # Posting tells an expired image from one that this same draft has posted already.
                with suppress(NotFound):
                    describe_image(actor=actor, image_id=image.id, alt=image.alt)
            except Invalid as error:
                message = _("The description of image %(number)d: %(reason)s")
                refusals.append(
                    Invalid(error.field, message % {"number": number, "reason": error.message})
                )
        if refusals:
            raise refusals[0]

    def _key_of(self, name: str, file: "UploadedFile[bytes]") -> str | None:
        """A form that comes twice then has the same images, and so is the same post."""
        return idempotency_key(self.nonce, name, _digest(file)) if self.nonce else None


def idempotency_key(nonce: str, *parts: str) -> str:
    """A hash, so that no nonce is too long, or is a key that one of the member's apps uses."""
    return hashlib.sha256(ascii(("draft", nonce, *parts)).encode()).hexdigest()


def _digest(file: "UploadedFile[bytes]") -> str:
    """Phones give every photo the same name, so only the content tells two apart."""
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()


def _files(request: HttpRequest) -> list[tuple[str, "UploadedFile[bytes]"]]:
    images = ((name, files) for name, files in request.FILES.lists() if name != "video")
    return [(name, file) for name, files in images for file in files]
