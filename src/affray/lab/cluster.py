"""Working out odds on a Dask cluster, whose workers read each encounter with their own copy of the rules."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from affray.encounters.encounter import Encounter
from affray.engine.results import Odds
from affray.errors import AffrayError, BadInput, BadRules
from affray.lab.portable import PortableEncounter
from affray.lab.versions import version_of

SECONDS_TO_REACH_A_SCHEDULER = 10


class Request(NamedTuple):
    encounter: PortableEncounter
    version: str


def odds_on_cluster(
    scheduler: str, encounters: Sequence[Encounter], odds_of: Callable[[Encounter], Odds]
) -> Iterator[tuple[int, Odds]]:
    """Each with its place in `encounters`, as they are finished."""
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise AffrayError('a scheduler needs the cluster extra: pip install ".[cluster]"') from None
    try:
        client = Client(scheduler, timeout=SECONDS_TO_REACH_A_SCHEDULER, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BadInput(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None
    with client:
        requests = [Request(PortableEncounter.of(each), version_of(each)) for each in encounters]
        futures = client.map(partial(answer, odds_of), requests, pure=False)
        numbers = {future: number for number, future in enumerate(futures)}
        for future in as_completed(numbers, loop=client.loop):
            yield numbers[future], future.result()


def answer(odds_of: Callable[[Encounter], Odds], request: Request) -> Odds:
    """On a worker."""
    advice = "install the same Affray and the same rules on every worker, and start them again"
    try:
        encounter = request.encounter.read()
    except BadInput as error:
        raise BadRules(f"a worker of the cluster cannot read the encounter ({error}): {advice}") from None
    if version_of(encounter) != request.version:
        raise BadRules(f"a worker of the cluster has another version of {encounter.ruleset.name}: {advice}")
    return odds_of(encounter)
