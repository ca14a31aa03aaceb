"""Driving a site with wrk."""

import json
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import NamedTemporaryFile
from typing import Final, Self

from benchmarks.client import HOST, Call, Client, expect

CONNECTIONS: Final = 16
ROUNDS: Final = 5
# Under load, a page counts as short below this share of the shortest that was checked in full.
SIZE_MARGIN: Final = 0.8


@dataclass(frozen=True)
class Load:
    port: int
    calls: Sequence[Call]
    least_bytes: int = 0

    @classmethod
    def checked(
        cls, port: int, calls: Sequence[Call], check: Callable[[Call, bytes], object]
    ) -> Self:
        """Make each call once, which also warms the site up, and learn how big its pages are."""
        client, sizes = Client(port), []
        for call in calls:
            answer = client.send(call)
            check(call, answer.body)
            sizes.append(answer.size)
        return cls(port, calls, int(min(sizes) * SIZE_MARGIN))

    def tally(self, seconds: int, connections: int = CONNECTIONS) -> dict[str, int]:
        """Counts of `answers`, those `wrong`, those `broken` (5xx), and sockets that `failed`."""
        with NamedTemporaryFile() as file:
            file.writelines(call.encode(self.port) + b"\0" for call in self.calls)
            file.flush()
            command = [
                *("wrk", "--threads=1", f"--connections={connections}", f"--duration={seconds}s"),
                *("--timeout=10s", f"--script={Path(__file__).with_name('load.lua')}"),
                *(f"http://{HOST}:{self.port}", "--", file.name, str(self.least_bytes)),
            ]
            output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        return dict(json.loads(output.splitlines()[-1]))

    def run(self, seconds: int) -> tuple[int, float]:
        """The number of answers, all of them good, and the seconds that they took."""
        result = self.tally(seconds)
        is_good = result["answers"] and not result["wrong"] and not result["failed"]
        expect(is_good, f"under load, {self.calls[0].path} gave {result}")
        return result["answers"], result["microseconds"] / 1e6

    def rate(self, seconds: int) -> float:
        answers, elapsed = self.run(seconds)
        return answers / elapsed


def rates(loads: Sequence[Load], seconds: int) -> list[float]:
    """Each load's median requests a second. They take turns, since a machine's speed drifts."""
    for load in loads:
        load.run(1)  # Every thread of the server connects, and prepares its statements.
    rounds = [[load.rate(seconds) for load in loads] for _ in range(ROUNDS)]
    return [median(measured) for measured in zip(*rounds, strict=True)]
