"""Files that are too large, damaged or no images."""

import random

import pytest
from PIL import (
    ExifTags,
    Image,
)

from apps.core.errors import Invalid
from apps.media import images
from tests.images.helpers import (
    animation,
    decode,
    encode,
    flat_jpeg,
    png_claiming,
    process,
    quarters,
    refusal,
)

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("format", ["WEBP", "AVIF"])
def test_webp_and_avif_have_a_lower_limit(format, monkeypatch):
    monkeypatch.setattr(images, "MAX_WEBP_AVIF_PIXELS", 120 * 80 - 1)
    assert "too large" in refusal(encode(quarters(), format))
    assert process(encode(quarters(), "PNG"))


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: png_claiming(9000, 9000), "65 megapixels"),
        (lambda: png_claiming(60_000, 60_000), "65 megapixels"),
        (lambda: png_claiming(1, 1_000_000), "65,500 a side"),
        (lambda: flat_jpeg(17_000, 17_000), "250 megapixels"),
        (lambda: flat_jpeg(9000, 9000, coding=0xC2), "65 megapixels"),
        (lambda: encode(quarters(), "JPEG", progressive=True) + b"\xff\xda" * 100, "scans"),
        (lambda: bytes(images.MAX_IMAGE_BYTES + 1), "80 MB"),
        (lambda: b"", "empty"),
        (lambda: b"hello", "not an image"),
        (lambda: encode(quarters(), "EPS"), "not an image"),
        (lambda: b'<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"/>', "SVG"),
        (lambda: b"\0\0\0\x18ftypmp42" + bytes(99), "is a video"),
        (lambda: b"\0\0\0\x14ftypqt  " + bytes(99), "is a video"),
        (lambda: b"\x1a\x45\xdf\xa3" + bytes(99), "is a video"),
    ],
)
def test_refusals_give_the_reason(make, reason):
    assert reason in refusal(make())


@pytest.mark.parametrize("format", ["JPEG", "PNG", "GIF", "WEBP", "AVIF", "BMP", "TIFF"])
def test_a_truncated_file_is_refused(format):
    data = encode(Image.effect_mandelbrot((200, 200), (-2, -1, 1, 1), 50), format)
    assert "damaged" in refusal(data[: len(data) * 2 // 3])


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("format", ["MPO", "PNG", "GIF", "WEBP", "AVIF"])
def test_a_corrupt_file_gives_an_image_or_a_refusal(format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    # Pillow's AVIF encoder, which Roost does not use, crashes on a rotated animation.
    original = animation(format) if format == "AVIF" else animation(format, exif=exif)
    chance = random.Random(1)
    refused = 0
    for _ in range(40):
        data = bytearray(original)
        for _ in range(3):
            data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            decode(process(bytes(data)).full).load()
        except Invalid:
            refused += 1
    assert refused


def test_a_raw_file_is_not_posted_as_its_tiny_preview():
    assert "raw" in refusal(encode(quarters(), "TIFF", tiffinfo={ExifTags.Base.NewSubfileType: 1}))
