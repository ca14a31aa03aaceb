"""Muting words, and hiding a member's retweets. Nobody else is told of either."""

import secrets
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, Final, NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.accounts.models import User
from apps.accounts.services import lock_members
from apps.accounts.viewers import Viewer, allow_write
from apps.core import formats
from apps.core.db.sql import int_array
from apps.core.errors import Invalid
from apps.core.inputs import one_of
from apps.core.limits import Limit
from apps.core.text import clean_line
from apps.follows.selectors import can_see_tweets
from apps.muting import selectors
from apps.muting.cards import ImportedWords
from apps.muting.files import ExportedFilter
from apps.muting.matcher import Pattern
from apps.muting.models import Action, Context, Filter, MutedWord, RetweetMute
from apps.muting.queries import RULES

# Each process keeps a member's words and retweeters in its memory. X allows 200 words.
MAX_WORDS: Final = 500
MAX_RETWEET_MUTES: Final = 1000
# A phrase is a few words, and a filter's title is often its one phrase.
MAX_WORD_LENGTH: Final = 100

CHANGES: Final = Limit("muting", 1000, seconds=3600)

EVERYWHERE: Final = tuple(Context)


class WordChange(NamedTuple):
    """Without an id, it adds a word. None leaves a field as it is."""

    id: int | None = None
    text: str | None = None
    whole_word: bool | None = None
    delete: bool = False


def mute_word(
    *,
    actor: Viewer,
    text: str,
    action: str = Action.HIDE,
    contexts: Collection[str] = EVERYWHERE,
    whole_word: bool = True,
    expires_at: datetime | None = None,
    word_id: int | None = None,
) -> MutedWord:
    """Muting a word again, or giving its `word_id`, replaces its settings."""
    with _changing(actor):
        text = _clean_word(text)
        if word_id:
            word = selectors.get_word(viewer=actor, word_id=word_id)
        else:
            word = selectors.words(viewer=actor).filter(text__iexact=text).first() or MutedWord()
        # A word that shares a filter leaves it, so that the others keep their settings.
        is_alone = word.id is not None and word.filter.words.count() == 1
        its_filter = word.filter if is_alone else Filter(user_id=actor.id)
        title = text if its_filter.title in ("", word.text) else its_filter.title
        _set(its_filter, title=title, action=action, contexts=contexts, expires_at=expires_at)
        its_filter.save()
        word.filter, word.text, word.whole_word = its_filter, text, whole_word
        word.save()
    return word


def unmute_word(*, actor: Viewer, word_id: int) -> None:
    """Its filter goes with its last word."""
    with _changing(actor):
        word = selectors.get_word(viewer=actor, word_id=word_id)
        word.delete()
        Filter.objects.filter(id=word.filter_id, words=None).delete()


def save_filter(
    *, actor: Viewer, filter_id: int | None = None, words: Sequence[WordChange] = (), **fields: Any
) -> Filter:
    """Change the given fields of a filter, or without an id make one. It has the words changed."""
    with _changing(actor):
        if filter_id is None:
            saved = Filter(user_id=actor.id)
        else:
            saved = selectors.get_filter(viewer=actor, filter_id=filter_id)
        _set(saved, **fields)
        saved.save()
        for change in words:
            _change_word(actor, saved, change)
        return selectors.get_filter(viewer=actor, filter_id=saved.id)


def delete_filter(*, actor: Viewer, filter_id: int) -> None:
    with _changing(actor):
        selectors.get_filter(viewer=actor, filter_id=filter_id).delete()


def import_filters(
    *, actor: Viewer, filters: Sequence[ExportedFilter], import_id: int | None = None
) -> ImportedWords:
    """Add all of them or none. A filter adds no word that was muted before, so it can repeat."""
    count = sum(len(each.words) for each in filters)
    _check_count(max(count, len(filters)))
    with _changing(actor):
        known = selectors.muted_texts(viewer=actor)
        new_filters, new_words = [], []
        for each in filters:
            new = Filter(user_id=actor.id)
            try:
                cleaned = {_clean_word(word.text): word.whole_word for word in each.words}
                _set(new, title=each.title, action=each.action, contexts=each.contexts)
            except Invalid as error:
                names = {"name": each.title[:MAX_WORD_LENGTH], "reason": error.message}
                raise Invalid("file", _("“%(name)s”: %(reason)s") % names) from None
            new.expires_at, new.import_id = each.expires_at, import_id
            if fresh := [text for text in cleaned if text.casefold() not in known]:
                new_filters.append(new)
                new_words += [MutedWord(filter=new, text=t, whole_word=cleaned[t]) for t in fresh]
        Filter.objects.bulk_create(new_filters)
        MutedWord.objects.bulk_create(new_words)
    return ImportedWords(added=len(new_words), already_muted=count - len(new_words))


def set_retweets_hidden(*, actor: Viewer, user_id: int, hidden: bool) -> None:
    if user_id == actor.id:
        raise Invalid("user", _("That is your own account."))
    own = RetweetMute.objects.filter(source_id=actor.id)
    with _changing(actor, user_id):
        if hidden or not own.filter(target_id=user_id).delete()[0]:
            can_see_tweets(viewer=actor, user_id=user_id)  # A hidden member is not found.
        if hidden:
            RetweetMute.objects.get_or_create(source_id=actor.id, target_id=user_id)


def import_retweet_mutes(*, actor: Viewer, user_ids: Collection[int], import_id: int) -> None:
    """All of them or none. They are other members, whom the actor may see."""
    with _changing(actor):
        rows = (
            RetweetMute(source_id=actor.id, target_id=id_, import_id=import_id) for id_ in user_ids
        )
        RetweetMute.objects.bulk_create(rows, ignore_conflicts=True)


@transaction.atomic
def unmute_imported(*, user_id: int, import_id: int) -> None:
    """A filter that the member has changed since is theirs, and stays."""
    lock_members(user_id)
    Filter.objects.filter(user_id=user_id, import_id=import_id).delete()
    RetweetMute.objects.filter(source_id=user_id, import_id=import_id).delete()
    outdate_rules(user_id)


def outdate_rules(member_id: int) -> None:
    """Have every process load a member's `Rules` anew. The member's row must be locked."""
    mutes_any = RULES.rows(members=int_array([member_id]))
    # Random, since a count would repeat after a backup is restored under running processes.
    version = secrets.randbits(62) + 1 if mutes_any else 0
    User.objects.filter(id=member_id).update(muting_version=version)


@contextmanager
def _changing(actor: Viewer, *other_ids: int) -> Iterator[None]:
    """A transaction that ends by checking the limits and telling every process of the change."""
    with transaction.atomic():
        allow_write(actor, CHANGES, reaches_others=False)
        lock_members(actor.id, *other_ids)
        yield
        words = selectors.words(viewer=actor).count()
        _check_count(max(words, selectors.filters(viewer=actor).count()))
        if RetweetMute.objects.filter(source_id=actor.id).count() > MAX_RETWEET_MUTES:
            message = ngettext(
                "You can hide the retweets of %(count)d person, which is the limit.",
                "You can hide the retweets of %(count)d people, which is the limit.",
                MAX_RETWEET_MUTES,
            )
            raise Invalid("user", formats.fill(message, count=MAX_RETWEET_MUTES))
        outdate_rules(actor.id)


def _check_count(count: int) -> None:
    if count > MAX_WORDS:
        message = ngettext(
            "You can mute %(count)d word, which is the limit.",
            "You can mute %(count)d words, which is the limit.",
            MAX_WORDS,
        )
        raise Invalid("text", message % {"count": MAX_WORDS})


def _clean_word(raw: str) -> str:
    text = clean_line(raw, limit=MAX_WORD_LENGTH, field="text")
    if Pattern.parse(text).is_empty:
        raise Invalid("text", _("Write a word, a number or an emoji to mute."))
    return text


def _set(changed: Filter, **fields: Any) -> None:
    for name, value in fields.items():
        setattr(changed, name, value)
    changed.import_id = None
    changed.title = clean_line(changed.title, limit=MAX_WORD_LENGTH, field="title")
    if not changed.title:
        raise Invalid("title", _("Give the filter a title."))
    one_of("action", changed.action, Action.values)
    chosen = {one_of("contexts", each, Context.values) for each in changed.contexts or ()}
    if not chosen:
        raise Invalid("contexts", _("Choose at least one place."))
    changed.contexts = [each for each in Context.values if each in chosen]


def _change_word(actor: Viewer, its_filter: Filter, change: WordChange) -> None:
    if change.id is None:
        word = MutedWord(filter=its_filter)
    else:
        word = selectors.get_word(viewer=actor, word_id=change.id)
        if word.filter_id != its_filter.id:
            raise Invalid("id", _("That word belongs to another filter."))
    if change.delete:
        MutedWord.objects.filter(id=change.id or 0).delete()
        return
    word.text = _clean_word(word.text if change.text is None else change.text)
    if change.whole_word is not None:
        word.whole_word = change.whole_word
    word.save()
