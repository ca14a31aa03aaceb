from whitenoise.storage import CompressedManifestStaticFilesStorage


class StaticStorage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Also writes hashed names into the imports of Roost's own modules.

    Django's switch for this applies to every script, and trips over libraries' bundles.
    """

    patterns = (
        *CompressedManifestStaticFilesStorage.patterns,
        ("js/*.js", [(r'(?P<matched>"(?P<url>\.\.?/[\w./-]+\.js)")', '"%(url)s"')]),
    )
