"""A post's language, from the request that writes it to everywhere that it is shown."""

import re

import pytest
from django.db.models.functions import Now
from django.utils import translation

from apps.comments.models import Comment
from apps.core.errors import Invalid
from apps.core.post_languages import clean_language, language_choices
from apps.scheduling.models import ScheduledPost
from apps.scheduling.services import publish_due
from apps.tweets.models import Tweet
from tests.api.client import Api
from tests.factories import TweetFactory
from tests.mastodon.client import App
from tests.scheduling.helpers import LATER
from tests.transfer import archives
from tests.transfer.helpers import exported, imported


def languages(model, author):
    posts = model.objects.filter(author_id=author.id).order_by("id")
    return list(posts.values_list("language", flat=True))


def marked(html, text):
    """The `lang` of the element that holds this text."""
    return re.search(rf'lang="([^"]*)"[^<>]*>{text}<', html)[1]


def test_tags_are_checked_and_get_their_usual_spelling():
    spelled = {"DE": "de", "pt_br": "pt-BR", "zh-hant-tw": "zh-Hant-TW", "es-419": "es-419"}
    spelled |= {"zh-YUE": "zh-yue", "de-CH-1996": "de-CH-1996", "iw": "he", "und": None, "": None}
    assert {raw: clean_language(raw) for raw in spelled} == spelled
    for raw in ("German", "d", "de-", 'de"><', "de\n", "\u212ao", "en" + "-abcde" * 6):
        with pytest.raises(Invalid, match="language tag"):
            clean_language(raw)


def test_languages_are_named_for_the_reader():
    with translation.override("de"):
        choices = language_choices("ja", "es-419")
    assert choices[:2] == [("ja", "Japanisch"), ("es-419", "Spanisch (es-419)")]
    assert dict(choices)["pt-BR"] == "Portugiesisch (Brasilien)"


def test_the_request_decides_then_the_setting_then_the_interface(ana, browse):
    api, app, client = Api(ana), App(ana), browse(ana, headers={"Accept-Language": "pt"})
    client.post("/compose", {"text": "By the interface"})
    client.post("/settings/language/", {"language": "", "posting_language": "zh-Hant"})
    assert '<option value="zh-Hant" selected>' in client.get("/settings/language/").text
    client.post("/compose", {"text": "By the setting"})
    api.tweet(language="sw")
    app.say(language="zh")
    assert languages(Tweet, ana) == ["pt-BR", "zh-Hant", "sw", "zh-Hant"]

    def set_in_app(code, status=200):
        return app.patch("v1/accounts/update_credentials", {"source": {"language": code}}, status)

    assert set_in_app("zh")["source"]["language"] == "zh"
    assert "source[language]" in set_in_app("?", 422)["error"]
    api.patch("me/language/", {"language": "de", "posting_language": "?"}, 400)
    chosen = api.get("me/language/")
    assert (chosen["language"], chosen["posting_language"]) == (None, "zh-Hant")
    assert set_in_app("eu")["source"]["language"] == "eu"
    assert api.patch("me/language/", {"posting_language": None})["posting_language"] is None


def test_all_that_an_author_wrote_is_marked(ana, ben, browse):
    api, poll = Api(ana), {"options": ["Yes-ja", "No-ja"], "minutes": 60}
    quoted = api.tweet("Quoted", language="ja", warning="Careful", poll=poll)
    id_ = api.tweet("Main", language="pt-br", quote_id=quoted, continuations=[{"text": "More"}])
    api.comment(id_, "Answer", language="ar")
    api.comment(id_, "Unknown", language="und")
    tweet = api.get(f"tweets/{id_}/")
    assert (tweet["language"], tweet["quote"]["language"]) == ("pt-BR", "ja")

    page = browse(ben).get(tweet["url"]).text
    expected = {"Main": "pt-BR", "More": "pt-BR", "Answer": "ar", "Unknown": ""}
    expected |= dict.fromkeys(("Quoted", "Careful", "Yes-ja"), "ja")
    assert {text: marked(page, text) for text in expected} == expected
    assert marked(browse(ben).get(f"/tweets/{id_}/poll").text, "No-ja") == "ja"
    assert '<entry xml:lang="pt-BR">' in browse().get("/@ana.atom").text
    assert "language" in str(api.post("tweets/", {"text": "Hi", "language": "<b>"}, 400))


def test_a_correction_is_no_edit(ana, browse):
    api, client, id_ = Api(ana), browse(ana), TweetFactory(actor=ana, text="Hallo", language="nl")
    assert '<option value="nl" selected>Dutch' in client.get(f"/tweets/{id_}/edit").text
    saved = client.post(f"/tweets/{id_}/edit", {"text": "Hallo", "language": "de"}, follow=True)
    assert "Your changes were saved." in saved.text
    tweet = api.get(f"tweets/{id_}/")
    assert (tweet["language"], tweet["edited_at"]) == ("de", None)
    assert api.patch(f"tweets/{id_}/", {"text": "Hallo!"})["language"] == "de"
    api.patch(f"tweets/{id_}/", {"text": "", "language": "fr"}, 400)
    assert languages(Tweet, ana) == ["de"]
    assert api.patch(f"tweets/{id_}/", {"language": ""})["language"] is None


def test_apps_get_a_plain_code_and_sending_it_back_changes_nothing(ana):
    app, id_ = App(ana), TweetFactory(actor=ana, language="pt-BR")
    assert (
        app.put(f"v1/statuses/{id_}", {"status": "Oi", "language": "pt"}, 200)["language"] == "pt"
    )
    assert languages(Tweet, ana) == ["pt-BR"]
    assert app.put(f"v1/statuses/{id_}", {"language": "gl"}, 200)["language"] == "gl"
    app.say(in_reply_to_id=app.say(language="ja"), language="ko")
    assert (languages(Tweet, ana), languages(Comment, ana)) == (["gl", "ja"], ["ko"])


def test_a_scheduled_post_keeps_its_language(ana):
    api, body = Api(ana), {"status": "Later", "language": "fr", "scheduled_at": LATER}
    scheduled = App(ana).post("v1/statuses", body)
    assert scheduled["params"]["language"] == "fr"
    assert api.patch(f"scheduled/{scheduled['id']}/", {"text": "Plus tard"})["language"] == "fr"
    ScheduledPost.objects.update(publish_at=Now())
    publish_due()
    assert languages(Tweet, ana) == ["fr"]


def test_archives_carry_it(ana, ben):
    tags = ("ja", "in", "qme", "\0")
    tweets = [archives.tweet(n) | {"lang": tag} for n, tag in enumerate(tags, start=1)]
    imported(ana, archives.archive([*tweets, archives.tweet(5, answers=1) | {"lang": "ar"}]))
    imported(ben, exported(ana))
    for member in (ana, ben):
        assert languages(Tweet, member) == ["ja", "id", None, None]
        assert languages(Comment, member) == ["ar"]
