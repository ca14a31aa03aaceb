"""Draws a poll. As a Jinja macro, twenty of them slowed a timeline by a fifth."""

from collections.abc import Callable
from html import escape

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.core import formats
from apps.core.languages import per_language
from apps.core.url_templates import url_template
from apps.polls.limits import MAX_OPTIONS
from apps.tweets.parts.poll import PollCard
from apps.web.filters import icon


def poll_html(poll: PollCard, language: str | None, shown: Callable[[str], str] = escape) -> str:
    """Its author gets both the counts and the means to vote. `shown` gives an option's HTML."""
    id_, choices, voter_count = str(poll.id), poll.choices, poll.voter_count
    can_vote = not (poll.ended or choices)
    field = f'<input type="{"checkbox" if poll.multiple else "radio"}" form="act" name="poll-{id_}"'
    query = f"?version={poll.version}" if poll.version else ""
    rows, bdi = [], f'<bdi lang="{language or ""}">'
    for index, option in enumerate(poll.options):
        text = f"{bdi}{shown(option.text)}</bdi>"
        mark = _own_vote() if index in choices else ""
        result = "" if option.vote_count is None else _result(option.vote_count, voter_count)
        if can_vote:
            rows.append(f'<label>{field} value="{index}">{text}{result}</label>')
        else:
            rows.append(f"<div>{text}{mark}{result}</div>")
    button = ""
    if can_vote:
        action = url_template("vote") % id_ + query
        button = f'<button class="button small" form="act" formaction="{action}">{_vote()}</button>'
    summary = _summary(voter_count, can_vote and poll.multiple, poll.ended)
    end = poll.ends_at.isoformat()  # In UTC. static/js/times.js makes it local.
    time = (
        f'<time datetime="{end[:19]}Z" data-format="moment">{formats.moment(poll.ends_at)}</time>'
    )
    return (
        f'<div class="poll" role="group" aria-label="{_name()}" '
        f'data-poll="{url_template("poll") % id_}{query}">{"".join(rows)}'
        f"<p>{button}<span>{summary.replace('%(time)s', time)}</span></p></div>"
    )


@per_language()
def poll_option_labels() -> list[str]:
    return [_("Option %(number)d") % {"number": n} for n in range(1, MAX_OPTIONS + 1)]


@per_language()
def _name() -> str:
    return escape(_("Poll"))


@per_language()
def _vote() -> str:
    return escape(_("Vote"))


@per_language()
def _own_vote() -> str:
    return f'<span role="img" aria-label="{escape(_("Your vote"))}">{icon("check")}</span>'


@per_language(maxsize=4096)
def _result(votes: int, voter_count: int) -> str:
    """The share is of the voters, so with multiple choice the shares add up to over 100%."""
    percent = (200 * votes + voter_count) // (2 * voter_count) if voter_count else 0
    count = formats.fill(ngettext("%(count)d vote", "%(count)d votes", votes), count=votes)
    bar = f'<progress max="100" value="{percent}" aria-hidden="true"></progress>'
    return f" <small>{escape(count)}</small> <b>{formats.percent(percent)}</b>{bar}"


@per_language(maxsize=1024)
def _summary(voter_count: int, may_choose_many: bool, ended: bool) -> str:
    hints = [_("Choose one or more")] if may_choose_many else []
    voters = formats.fill(
        ngettext("%(count)d voter", "%(count)d voters", voter_count), count=voter_count
    )
    return escape(
        " · ".join([*hints, voters, _("Ended %(time)s") if ended else _("Ends %(time)s")])
    )
