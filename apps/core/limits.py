"""Rate limits: so many uses in each window of time, counted atomically."""

import math
import threading
import time
from typing import Final

from django.conf import settings
from django.core.cache import cache

from apps.core.errors import RateLimited

# A process takes up to a hundredth of a generous allowance at once and spends it locally, which
# saves most requests a trip to Redis. What is taken is counted, so a limit is never exceeded.
MOST_TAKEN_AT_ONCE: Final = 50


class Limit:
    def __init__(self, name: str, count: int, *, seconds: int) -> None:
        self.name, self.count, self.seconds = name, count, seconds
        self._lock = threading.Lock()
        self._window = 0
        self._in_hand: dict[str, int] = {}

    def spend(self, who: int | str) -> None:
        """Count one use by an account's id or an address, or raise `RateLimited`."""
        window, elapsed = divmod(int(time.time()), self.seconds)
        key = f"limit:{self.name}:{window}:{who}"
        with self._lock:
            if window != self._window:
                self._window, self._in_hand = window, {}
            if self._in_hand.get(key):
                self._in_hand[key] -= 1
                return
        allowance = math.ceil(self.count * settings.ROOST_RATE_LIMIT_SCALE)
        wanted = max(1, min(allowance // 100, MOST_TAKEN_AT_ONCE))
        granted = min(wanted, allowance - (self._take(key, wanted) - wanted))
        if granted < 1:
            raise RateLimited(retry_after=self.seconds - elapsed)
        if granted > 1:
            with self._lock:
                self._in_hand[key] = self._in_hand.get(key, 0) + granted - 1

    def _take(self, key: str, amount: int) -> int:
        while True:
            try:
                return cache.incr(key, amount)
            except ValueError:
                if cache.add(key, amount, timeout=self.seconds):
                    return amount
