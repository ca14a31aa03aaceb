"""Running Hypothesis state machines against the real stores."""

import sys

from hypothesis import Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.helpers import empty_the_site


def pick(items, n):
    return items[n % len(items)]


def explore(machine, *, examples, steps, shrink=True):
    """Each example starts on an empty site, and ends with the machine's `finish`."""

    @seed(1)
    class OnAnEmptySite(machine):
        def __init__(self):
            empty_the_site()
            super().__init__()

        def teardown(self):
            if sys.exception() is None:
                self.finish()

    phases = [Phase.generate, Phase.shrink] if shrink else [Phase.generate]
    options = settings(
        max_examples=examples, stateful_step_count=steps, phases=phases, report_multiple_bugs=False
    )
    run_state_machine_as_test(OnAnEmptySite, settings=options)
