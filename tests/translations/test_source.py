"""Text that the source leaves unmarked, and marks that cannot be translated well."""

import re

import pytest

from apps.ops.translations import extraction
from apps.ops.translations.checks import forms_of
from config.paths import BASE_DIR
from tests.translations import unmarked
from tests.translations.source import source_messages

FINDERS = {
    extraction.python_calls: unmarked.in_python,
    extraction.jinja_calls: unmarked.in_jinja,
    extraction.django_calls: unmarked.in_django_template,
}
# Files whose English is meant, by how their paths start.
IN_ENGLISH = (
    # The operator's commands, logs and metrics, and the log of a webhook's requests
    *("apps/ops/", "config/", "apps/core/metrics.py", "apps/core/redis/", "apps/outbox/"),
    *("apps/core/outgoing/client.py", "apps/core/outgoing/deadline.py"),
    *("apps/core/outgoing/network.py", "apps/push/protocol.py", "apps/media/storage.py"),
    *("apps/sign_on/claims.py", "apps/sign_on/protocol.py", "apps/web/content_types.py"),
    # Protocols and file formats
    *("apps/scim/", "apps/transfer/list_files.py", "apps/media/videos/probing.py"),
    # Documentation for programmers
    *("apps/api/schema.py", "apps/transfer/erasure/rules.py"),
)
NOT_SHOWN = {
    *("Samsung Internet", "Liberation Sans", "Noto Sans", "Account address"),
    *('Bearer realm="api"', "Status | None", f"RE: {unmarked.HOLE}"),
    # Names of models and of a permission that the admin has no screen for
    *("entries", "comment entries", "message entries", "message settings", "Site"),
    "Can work at the moderation desk",
    "A #tag and a link to https://example.org",  # Parsed at start-up, and shown to nobody
}
# A number before a word, unless that is the symbol of a unit.
COUNT = re.compile(
    r"%\((?:\w+\)d|(?:count|num|n|days)\)s) (?!(?:of|to|s|min|never|in|by|for|files of)\b)[a-z]"
)


def test_no_text_is_left_unmarked():
    scripts = [path.relative_to(BASE_DIR) for path in BASE_DIR.glob("static/js/**/*.js")]
    found = []
    for path in [*extraction.source_files(BASE_DIR), *map(str, scripts)]:
        if not path.startswith(IN_ENGLISH):
            is_script = path.endswith(".js")
            find = unmarked.in_script if is_script else FINDERS[extraction.reader_of(path)]
            texts = find((BASE_DIR / path).read_text())
            found += [f"{path}: {text}" for text in texts if text not in NOT_SHOWN]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("find", "source", "expected"),
    [
        (unmarked.in_jinja, "{% if never %}<p>Gone</p>{% endif %}", ["Gone"]),
        (unmarked.in_jinja, '<a aria-label="Close" title="{{ _("Go") }}">', ["Close"]),
        (unmarked.in_jinja, '<p data-kind="tweet" data-none="None found.">', ["None found."]),
        (unmarked.in_jinja, '{{ button("Save", "primary") }}{{ _("Go") }}', ["Save"]),
        (unmarked.in_jinja, '{{ _("By %(name)s", name="Somebody") }}', ["Somebody"]),
        (unmarked.in_django_template, '{% if a %}or{% endif %}{% translate "Go" %}', ["or"]),
        (unmarked.in_django_template, '{{ a|default:"None" }}{{ a|default:_("Go") }}', ["None"]),
        (unmarked.in_script, 'a.textContent = "Loading"; key === "Enter";', ["Loading"]),
        (unmarked.in_script, 'say("It did not work."); // It is a comment.', ["It did not work."]),
        (unmarked.in_python, 'raise Invalid("text", "Too long.")', ["Too long."]),
        (unmarked.in_python, 'raise Forbidden(f"Ask {name} first.")', ["Ask  first."]),
        (unmarked.in_python, 'Field(label="name", help_text=_("Your name."))', ["name"]),
        (unmarked.in_python, 'html = f"<b>{count} votes</b>"', ["votes"]),
        (unmarked.in_python, 'logger.error("It failed."); raise ValueError("A bug.")', []),
    ],
)
def test_each_kind_of_unmarked_text_is_noticed(find, source, expected):
    assert [text.replace(unmarked.HOLE, "").strip() for text in find(source)] == expected


def flaw_of(message):
    text = forms_of(message)[-1]
    if re.search(r"%[sd]|\{\d*\}", text.replace("%%", "")):
        return "a placeholder has no name"
    if isinstance(message, str) and COUNT.search(text):
        return "a count needs ngettext"
    if text != text.strip() or text[0] in ",;:":
        return "it is a piece of a sentence"
    return None


def test_messages_are_whole_with_named_placeholders_and_plural_forms():
    own = [
        each.id
        for each in source_messages()
        if each.id and each.locations[0][0] != "apps/core/library_messages.py"
    ]
    flaws = [f"{each}: {flaw}" for each in own if (flaw := flaw_of(each))]
    assert not flaws, "\n".join(flaws)


@pytest.mark.parametrize("text", ["By %s", "By {}", "At most %(most)d lists.", ", or this"])
def test_each_flaw_of_a_message_is_noticed(text):
    assert flaw_of(text)
