from datetime import UTC, datetime

import msgspec

Time = str


def timestamp(moment: datetime) -> Time:
    """With three decimals, as some apps parse no other. msgspec is quicker than `format`."""
    text: str = msgspec.to_builtins(moment.astimezone(UTC))
    return f"{text[:23]}Z" if moment.microsecond else f"{text[:19]}.000Z"
