from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct

from apps.notifications.models import Channel


class QuietHours(Struct, frozen=True):
    """Times on the member's clock. An end before the start is on the next day."""

    start: time
    end: time


class PreferencesCard(Struct):
    # For each channel, the kinds of notification that are switched on.
    site: list[str]
    push: list[str]
    mail: list[str]
    digest: str  # One of `models.Digest`.
    quiet_hours: QuietHours | None
    time_zone: str
    invite_to_mail: bool  # They joined before the site could send mail, and have yet to answer.

    def wants(self, kind: str, channel: Channel) -> bool:
        return kind in getattr(self, channel)

    def quiet_until(self, now: datetime) -> datetime | None:
        """When the quiet hours end, or None outside them.

        A time that the clocks repeat or skip has two readings. The quiet takes the longer.
        """
        if not (hours := self.quiet_hours):
            return None
        zone = ZoneInfo(self.time_zone)
        today = now.astimezone(zone).date()
        length = timedelta(days=hours.end < hours.start)
        for day in (today + timedelta(days=shift) for shift in (1, 0, -1)):
            end = max(_readings(day + length, hours.end, zone))
            if min(_readings(day, hours.start, zone)) <= now < end:
                return end
        return None


def _readings(day: date, clock: time, zone: ZoneInfo) -> list[datetime]:
    local = datetime.combine(day, clock, zone)
    return [local.replace(fold=fold).astimezone(UTC) for fold in (0, 1)]
