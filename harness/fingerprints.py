"""Telling whether the backends, features and strategies behind stored fits are still the same."""

from typing import Any

from ..features.presets import GROUPS, resolve
from ..support.fingerprint import Fingerprint
from .experiment import Experiment, features_of
from .records import ALL_DATA
from .samples import selection_features
from .strategies.catalog import STRATEGIES

# By column of the table of fits, then by name: the digests under which its fits hold.
Recorded = dict[str, dict[str, list[str]]]


class Fingerprints:
    def __init__(self, experiment: Experiment) -> None:
        self._lineup, corpora = experiment.lineup, experiment.corpora
        self._subjects: dict[tuple[str, str], object] = {}
        self._reading_references: set[str] = set()  # as no backend did in format 1
        for name in features_of(experiment.batches):
            self._subjects["features", name] = _groups(name)
        for name in {batch.strategy for batch in experiment.batches} - {ALL_DATA}:
            groups = [_groups(features) for features in selection_features([name])]
            self._subjects["strategy", name] = _essence(STRATEGIES.create(name)), groups
        for name in {batch.backend for batch in experiment.batches}:
            backend, given = self._lineup.create(name), self._lineup.given.get(name, name)
            if hasattr(backend, "prepare_text") and any(
                p.references for c in corpora for p in c.prompts
            ):
                self._reading_references.add(name)
            self._subjects["backend", name] = (
                given if isinstance(given, str) else None,
                _essence(backend, by_name=isinstance(given, str)),
                [(c.language, [p.ordered for p in c.prompts]) for c in corpora],
                [c.context_hash() for c in corpora if hasattr(backend, "prepare_text")],
                [
                    backend.pretrained_fingerprint(c.language)  # the language picks the model
                    for c in corpora
                    if hasattr(backend, "pretrained_fingerprint")
                ],
            )
        self._at_start = {key: Fingerprint(subject) for key, subject in self._subjects.items()}

    def user_modules(self) -> set[str]:
        return {module for each in self._at_start.values() for module in each.user_modules}

    def changed(self, recorded: Recorded | None) -> list[tuple[str, str]]:
        """Columns and names. Format 1 has no record, so there only installed code is trusted."""
        changed = []
        for (column, name), fingerprint in sorted(self._at_start.items()):
            if known := (recorded or {}).get(column, {}).get(name):
                is_same = fingerprint.digest in known
            else:
                is_renamed = column == "backend" and self._lineup.given.get(name, name) != name
                reads_more = column == "backend" and name in self._reading_references
                is_same = not (fingerprint.user_modules or is_renamed or reads_more)
            if not is_same:
                changed.append((column, name))
        return changed

    def added_to(self, recorded: Recorded | None, now: bool = False) -> Recorded:
        """`now` adds the digests after the work, as a scorer may have filled a cache of its own."""
        merged = {column: dict(names) for column, names in (recorded or {}).items()}
        for (column, name), at_start in sorted(self._at_start.items()):
            known = merged.setdefault(column, {}).get(name, [])
            digests = known if at_start.digest in known else [at_start.digest]
            if now and at_start.user_modules:
                digests = [*digests, Fingerprint(self._subjects[column, name]).digest]
            merged[column][name] = list(dict.fromkeys(digests))
        return merged


def _groups(features: str) -> list[object]:
    return [_essence(GROUPS.create(group)) for group in resolve(features).groups]


def _essence(made: Any, by_name: bool = True) -> object:
    """What its results depend on. Of a built-in one, the name says it all."""
    if hasattr(made, "fingerprint"):
        return type(made), made.fingerprint()
    return None if by_name and type(made).__module__.startswith("shortscore.") else made
