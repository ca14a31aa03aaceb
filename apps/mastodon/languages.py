"""Apps know a language by its ISO 639 code alone: `pt`, where Roost may have `pt-BR`."""

from apps.core.post_languages import base_language, language_if_valid


def code_of(tag: str | None) -> str | None:
    return base_language(tag) if tag else None


def tag_meant(code: str, *, shown: str | None) -> str:
    """An app that sends back the code which it got for the tag `shown` means that tag."""
    tag = language_if_valid(shown)
    return tag if tag and code == base_language(tag) else code
