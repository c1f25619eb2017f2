"""The encounters that the Lab page can be asked about."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from affray.campaign.encounters import Encounters
from affray.campaign.monsters import chosen_from
from affray.encounters.digest import digest, digest_of
from affray.encounters.encounter import Encounter
from affray.encounters.files import Source
from affray.errors import AffrayError, Stale
from affray.plugins.catalogue import ruleset_named

_CAMPAIGN = "campaign/"


class Subject(NamedTuple):
    title: str
    source: Source


def subject_key(name: str, is_sample: bool = False) -> str:
    """Fit for an address. A saved encounter may have a sample's name."""
    return digest([name, is_sample])[:10]


def campaign_key(ruleset_id: str, among: str | None = None) -> str:
    """Stands for that system's party, house rules and monsters, among the keys of `digests`.

    The monsters are the campaign's own, unless some are chosen by name or tag.
    """
    return f"{_CAMPAIGN}{ruleset_id}" + ("" if among is None else f"/{among}")


class Subjects:
    """As the campaign now has them, by key, and played at the page's levels."""

    def __init__(self, encounters: Encounters, samples: Sequence[Source], levels: Mapping[str, str]) -> None:
        self.levels, self._samples, self._revision = levels, samples, encounters.party.revision()
        self._drawn_on = cache(self._digest_of_monsters)  # there may be thousands, and every press redraws
        self.encounters, saved = encounters, encounters.saved()
        taken = {source.title for source in saved}
        self.by_key = {subject_key(source.title): Subject(source.title, source) for source in saved} | {
            subject_key(source.title, is_sample=True): Subject(
                source.title + " (sample)" * (source.title in taken), source
            )
            for source in samples
        }

    def as_they_now_are(self) -> "Subjects":
        is_current = self._revision == self.encounters.party.revision()
        return self if is_current else Subjects(self.encounters, self._samples, self.levels)

    @property
    def titles(self) -> dict[str, str]:
        return {key: subject.title for key, subject in self.by_key.items()}

    def source(self, key: str, with_party: bool) -> Source:
        if key not in self.by_key:
            raise Stale("that encounter has been renamed or forgotten")
        source = self.by_key[key].source
        return self.encounters.for_party(source) if with_party else source

    def states(self, key: str, table: str) -> bool:
        """Whether its text has such as `heroes` or `steps`."""
        try:
            return bool(self.source(key, with_party=False).tables.get(table))
        except AffrayError:
            return False

    def prepare(self, key: str, with_party: bool) -> Encounter:
        return self.encounters.prepare(self.source(key, with_party)).played_by(self.levels)

    def digests(self, keys: Iterable[str], with_party: bool) -> list[str]:
        """Of all that each one's odds depend on or, if it cannot be fought, of why not."""
        found = []
        for key in keys:
            try:
                is_campaign = key.startswith(_CAMPAIGN)
                found.append(
                    self._campaign_digest(key) if is_campaign else digest_of(self.prepare(key, with_party))
                )
            except AffrayError as error:
                found.append(digest(str(error)))
        return found

    def _campaign_digest(self, key: str) -> str:
        ruleset_id, are_chosen, among = key.removeprefix(_CAMPAIGN).partition("/")
        ruleset, party = ruleset_named(ruleset_id), self.encounters.party
        heroes = [(hero.sheet, hero.wounds, hero.why_it_sits_out) for hero in party.heroes(ruleset)]
        monsters = self._drawn_on(ruleset_id, among if are_chosen else None)
        return digest(
            [sorted(ruleset.own_modules), heroes, monsters, party.house_rules(ruleset), dict(self.levels)]
        )

    def _digest_of_monsters(self, ruleset_id: str, among: str | None) -> str:
        ruleset, bestiary = ruleset_named(ruleset_id), self.encounters.bestiary
        drawn_on = bestiary.own(ruleset) if among is None else chosen_from(bestiary.monsters(ruleset), among)
        return digest([(monster.sheet, monster.tags) for monster in drawn_on])
