from msgspec import structs

from apps.transfer import selectors, services
from apps.tweets.selectors import user_timeline
from tests.helpers import pages, run_jobs


def previewed(member, file):
    id_ = services.upload_archive(actor=member, file=file)
    run_jobs()
    return selectors.get_import(viewer=member, import_id=id_)


def imported(member, file):
    id_ = previewed(member, file).id
    services.start_import(actor=member, import_id=id_)
    run_jobs()
    return selectors.get_import(viewer=member, import_id=id_)


def counts(tally):
    return {name: count for name, count in structs.asdict(tally).items() if count}


def tweets_of(member):
    """Oldest first."""
    found = pages(user_timeline, viewer=member, user_id=member.id, limit=100)
    return [card for page in found for card in page][::-1]
