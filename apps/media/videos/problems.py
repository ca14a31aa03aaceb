"""Why a video was refused. The code is stored, so that it is worded in its reader's language."""

from enum import StrEnum, auto

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.media.videos import limits


class Problem(StrEnum):
    NOT_VIDEO = auto()
    NO_PICTURE = auto()
    STILL = auto()
    CODEC = auto()
    DAMAGED = auto()
    TOO_LONG = auto()
    TOO_MANY_PIXELS = auto()
    OUT_OF_TIME = auto()
    OUT_OF_MEMORY = auto()
    DISK_FULL = auto()
    QUOTA = auto()
    INTERRUPTED = auto()
    NO_WORKER = auto()
    LOST = auto()


class Unusable(Exception):
    def __init__(self, problem: Problem, log: str = "") -> None:
        super().__init__(f"{problem}: {log.strip()[-500:]!r}" if log else problem)
        self.problem = problem


def explain(problem: str) -> str:
    minutes = {"minutes": limits.MAX_SECONDS // 60}
    return {
        Problem.NOT_VIDEO: _("This is not a video that can be used. Use MP4, MOV or WebM."),
        Problem.NO_PICTURE: _("This file has no picture. Sound alone cannot be posted."),
        Problem.STILL: _("This is a still picture. Add it as an image."),
        Problem.CODEC: _("This video's codec is not supported. Export it as H.264 with AAC sound."),
        Problem.DAMAGED: _("This video is damaged or incomplete."),
        Problem.TOO_LONG: ngettext(
            "This video is too long. The limit is %(minutes)d minute.",
            "This video is too long. The limit is %(minutes)d minutes.",
            limits.MAX_SECONDS // 60,
        )
        % minutes,
        Problem.TOO_MANY_PIXELS: _("This video's picture is too large. The limit is 8K."),
        Problem.OUT_OF_TIME: _("This video took too long to convert. Export it at 1080p or less."),
        Problem.OUT_OF_MEMORY: _(
            "This video needs too much memory to convert. Export it at 1080p or less."
        ),
        Problem.DISK_FULL: _(
            "The site's disk is full, so this was not saved. Tell the person who runs the site."
        ),
        Problem.QUOTA: _(
            "Once converted, this video does not fit beside your other images and videos. "
            "Delete posts with some to make room."
        ),
        Problem.INTERRUPTED: _(
            "Converting this video was interrupted again and again. Try a smaller one, or tell "
            "the person who runs the site."
        ),
        Problem.NO_WORKER: _(
            "The site's video worker is not running. Tell the person who runs the site."
        ),
        Problem.LOST: _("The upload is no longer on this site. Upload it again."),
    }[Problem(problem)]
