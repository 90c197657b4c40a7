"""Divides the instances into those that choose and those that judge."""

import attrs

from heurx.errors import InputError
from heurx_study.running.instances import Instances
from heurx_study.store.records import Finding


@attrs.frozen
class Split:
    """`repeats` have the data of another instance, so they would leak from one side to the other."""

    choosing: list[str]
    judging: list[str]
    repeats: list[str]

    def finding(self) -> Finding:
        total = len(self.choosing) + len(self.judging)
        sentences = [
            f"{len(self.choosing)} of {total} instances, spread over kinds and sizes, chose the "
            f"configurations: {'; '.join(self.choosing)}.",
            f"The other {len(self.judging)} had no say in that, and they alone judge.",
        ]
        repeats = [f"Left out, as they repeat another's data: {'; '.join(self.repeats)}."]
        return Finding("Instances", sentences + repeats * bool(self.repeats))


def split(instances: Instances, share: float) -> Split:
    """A systematic sample: line the instances up by group and size, and take them at even steps."""
    repeats = instances.twins()
    distinct = [record for name, record in instances.records.items() if name not in repeats]
    if len(distinct) < 2:
        raise InputError("tuning needs at least 2 different instances", "add some; 10 or more serve well")
    lined_up = sorted(distinct, key=lambda record: (record.group, record.size, record.checksum))
    count = min(len(distinct) - 1, max(1, round(share * len(distinct))))
    chosen = [lined_up[(2 * step + 1) * len(distinct) // (2 * count)].name for step in range(count)]
    taken = set(chosen)
    return Split(chosen, [record.name for record in distinct if record.name not in taken], list(repeats))
