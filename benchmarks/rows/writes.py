"""Every write, and the pages that exist only between two writes, by playing the scenes."""

from collections.abc import Iterator
from statistics import median

from benchmarks.client import Problems
from benchmarks.report import Figure
from benchmarks.rows.paths import target_for
from benchmarks.scenes import SCENES
from benchmarks.scenes.stage import Stage, Timing
from benchmarks.stacks import Bench


def writes(bench: Bench) -> Iterator[Figure]:
    with Problems() as problems:
        for scene, rounds in SCENES.items():
            large, tenth = Stage(bench.large), Stage(bench.tenth)
            with problems.noted():
                for _ in range(rounds):
                    large.play(scene)
                    tenth.play(scene)
                for what, timing in large.timings.items():
                    path = timing.call.path
                    target = None if timing.excuse else target_for(path)
                    detail = f"a tenth, {_ms(tenth.timings[what]):.3g}"
                    name = f"{scene.__name__.replace('_', ' ')}: {what}"
                    yield Figure(name, _ms(timing), "ms", at_most=target, detail=detail)
                    bench.timed["writes"].add((timing.call.method, path))


def _ms(timing: Timing) -> float:
    """The first quarter warms the site up."""
    return median(timing.seconds[len(timing.seconds) // 4 :]) * 1000
