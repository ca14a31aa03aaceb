"""Finds out what a file holds. The installation has no ffprobe, so ffmpeg is asked.

Length and rates come from the packets, since a browser's recording declares none and a header can
lie. The picture is described by its first frame, as that is decoded and turned upright.
"""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from typing import IO, Final

from apps.media import ffmpeg
from apps.media.videos import limits
from apps.media.videos.problems import Problem, Unusable

# The first moving picture, which is not a cover image, and the first sound if there is any.
STREAMS: Final = ("-map", "0:V:0", "-map", "0:a:0?")
# Reading stops just past the longest video allowed.
BOUNDS: Final = ("-max_pixels", str(limits.MAX_PIXELS), "-t", str(limits.MAX_SECONDS + 2))

_FRAME: Final = re.compile(
    r"^\[Parsed_showinfo.* n: +0 .* fmt:(\w+) .*sar:(\d+)/(\d+) s:(\d+)x(\d+) i:(\w)", re.MULTILINE
)
_COLOURS: Final = re.compile(
    r"color_range:\S+ color_space:(\S+) color_primaries:(\S+) color_trc:(\S+)"
)
_DECLARED_LENGTH: Final = re.compile(r"^  Duration: (\d+):(\d\d):(\d\d\.\d+)", re.MULTILINE)
_CUT_SHORT: Final = re.compile(r"partial file|File ended prematurely|Packet corrupt")
_TURNED: Final = re.compile(r"display ?matrix", re.IGNORECASE)
_DISCARD_FLAG: Final = 0x4
# What ffmpeg says, and what that means. The first that is found counts.
_CAUSES: Final = {
    "No space left on device|Disk quota exceeded": Problem.DISK_FULL,
    "exceeds specified max pixel count": Problem.TOO_MANY_PIXELS,
    "Cannot allocate memory|malloc of size|pthread_create": Problem.OUT_OF_MEMORY,
    "[Oo]ut of memory|(Failed|[Uu]nable) to allocate|bad_alloc": Problem.OUT_OF_MEMORY,
    # A thread that finds no room for its stack.
    "Resource temporarily unavailable": Problem.OUT_OF_MEMORY,
    "Format not on whitelist": Problem.NOT_VIDEO,
    "matches no streams": Problem.NO_PICTURE,
    r"Codec \(\S+\) not on whitelist|no decoder found": Problem.CODEC,
}


@dataclass(slots=True)
class Stream:
    """Of `framecrc`'s output, which is a header for each stream and a line for each packet."""

    header: dict[str, str] = field(default_factory=dict)
    packets: int = 0
    byte_count: int = 0
    end: int = 0  # In units of its time base.
    has_discards: bool = False

    @property
    def codec(self) -> str:
        return self.header.get("codec_id", "")

    @property
    def seconds(self) -> float:
        return float(self.end * Fraction(self.header["tb"]))


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    seconds: float
    picture: Stream
    sound: Stream | None
    width: int  # Upright, but before `pixel_aspect` is applied.
    height: int
    pixel_aspect: Fraction
    pixel_format: str
    is_interlaced: bool
    is_turned: bool
    matrix: str
    primaries: str
    transfer: str

    @property
    def frame_rate(self) -> float:
        return self.picture.packets / self.seconds

    @property
    def is_hdr(self) -> bool:
        return self.transfer in ("smpte2084", "arib-std-b67")


class _Packets:
    def __init__(self) -> None:
        self.streams = (Stream(), Stream())
        self._rest = b""

    def read(self, piece: bytes) -> None:
        *lines, self._rest = (self._rest + piece).split(b"\n")
        for line in lines:
            if header := re.fullmatch(rb"#(\w+) ([01]): (.*)", line):
                self.streams[int(header[2])].header[header[1].decode()] = header[3].decode()
            elif not line.startswith(b"#"):
                index, dts, pts, duration, size, _checksum, *more = line.split(b",")
                stream = self.streams[int(index)]
                stream.packets += 1
                stream.byte_count += int(size)
                stream.end = max(stream.end, max(int(dts), int(pts)) + int(duration))
                if more and more[0].startswith(b" F=") and int(more[0][3:], 16) & _DISCARD_FLAG:
                    stream.has_discards = True


def probe(file: IO[bytes]) -> Source:
    """Raises `Unusable`."""
    packets = _Packets()
    arguments = [
        *(*BOUNDS, *ffmpeg.INPUT),
        *(*STREAMS, "-c", "copy", "-map_metadata", "-1", "-f", "framecrc", "pipe:1"),
        *("-map", "0:V:0", "-map_metadata", "-1", "-frames:v", "1"),
        *("-vf", "sidedata=delete,showinfo=checksum=0", "-f", "null", "-"),
    ]
    succeeded, log = ffmpeg.run(
        arguments, source=file, seconds=limits.INSPECTION_SECONDS, output=packets.read
    )
    picture, sound = packets.streams
    frame = _FRAME.search(log)
    colours = _COLOURS.search(log, frame.end()) if frame else None
    if not (succeeded and picture.packets and frame and colours):
        raise Unusable(cause(log), log)
    seconds = max(picture.seconds, sound.seconds if sound.packets else 0)
    if seconds > limits.MAX_SECONDS + 1:
        raise Unusable(Problem.TOO_LONG)
    if _CUT_SHORT.search(log) and seconds < 0.9 * _declared_seconds(log):
        raise Unusable(Problem.DAMAGED, log)
    if seconds <= 0 or (picture.packets == 1 and seconds <= 1):
        raise Unusable(Problem.STILL)
    return Source(
        seconds=seconds,
        picture=picture,
        sound=sound if sound.packets else None,
        width=int(frame[4]),
        height=int(frame[5]),
        pixel_aspect=Fraction(int(frame[2]), int(frame[3]) or 1) or Fraction(1),
        pixel_format=frame[1],
        is_interlaced=frame[6] != "P",
        is_turned=bool(_TURNED.search(log)),
        matrix=colours[1],
        primaries=colours[2],
        transfer=colours[3],
    )


def cause(log: str) -> Problem:
    """Why ffmpeg failed."""
    found = (problem for pattern, problem in _CAUSES.items() if re.search(pattern, log))
    return next(found, Problem.DAMAGED)


def _declared_seconds(log: str) -> float:
    found = _DECLARED_LENGTH.search(log)
    return int(found[1]) * 3600 + int(found[2]) * 60 + float(found[3]) if found else 0
