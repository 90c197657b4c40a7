"""Examples as the network sees them: split, then coded by what the training rows show."""

from typing import Any, Literal

import attrs
import numpy as np
from numpy.typing import NDArray

from heurx import component, option
from heurx.errors import InputError
from heurx.files import Column, Table
from heurx_mlp_training.data import splits
from heurx_mlp_training.data.categories import as_categories, key_of
from heurx_mlp_training.data.one_hot import class_column
from heurx_mlp_training.data.roles import column_named, input_columns, target_columns
from heurx_mlp_training.data.sources import Examples, read_examples
from heurx_mlp_training.limits import MAX_CLASSES, check_cells
from heurx_mlp_training.model.coding import Coding
from heurx_mlp_training.model.inputs import Matrix, fit_input, fit_number
from heurx_mlp_training.model.targets import Classes, Quantities, Target, has_value, labels_of

_MOST_NUMBERED_CLASSES = 20
_FEWEST_NAMES = 5


@component
class DataOptions:
    target: tuple[str, ...] | None = option(
        None,
        "Columns to predict, by name or by place from 1; by default `target`, `label`, `class` or the last.",
    )
    task: Literal["classification", "regression"] | None = option(
        None, "By default classification, if the target is text or repeats up to 20 whole numbers."
    )
    inputs: tuple[str, ...] | None = option(
        None, "Columns to learn from; by default all but targets and row ids."
    )
    ignore: tuple[str, ...] = option((), "Columns to leave out.")
    categorical: tuple[str, ...] = option((), "Columns whose numbers are codes, not quantities.")
    header: bool | None = option(None, "Whether the table has a header row.")
    sheet: str | None = option(None, "The sheet of a workbook.")
    validation: float | None = option(
        None, "Share of the rows that chooses the network returned; by default 0.2.", minimum=0, below=1
    )
    test: float | None = option(
        None, "Share of the rows kept for the test; by default 0.2.", minimum=0, below=1
    )
    split_seed: int = option(0, "Seed of the split, which is the same for every seed of the run.", minimum=0)


@attrs.frozen(eq=False)
class Batch:
    """The rows of one set: their indices in the source, and the network's inputs and targets for each."""

    rows: splits.Rows
    inputs: Matrix
    targets: Matrix

    def __len__(self) -> int:
        return len(self.rows)

    def learnable(self) -> "Batch":
        """Without the rows of classes that training never saw, which have no loss."""
        known = ~np.isnan(self.targets).any(axis=1)
        return Batch(self.rows[known], self.inputs[known], self.targets[known])


@attrs.frozen(eq=False)
class Dataset:
    """`notes` says what was left out, and why."""

    coding: Coding
    training: Batch
    validation: Batch
    test: Batch
    notes: tuple[str, ...]

    @property
    def is_classification(self) -> bool:
        return isinstance(self.coding.target, Classes)

    @property
    def sets(self) -> dict[str, Batch]:
        return {"training": self.training, "validation": self.validation, "test": self.test}


def load_dataset(source: object, options: DataOptions) -> Dataset:
    examples = read_examples(source, options.header, options.sheet)
    examples = attrs.evolve(examples, table=_prepared(examples.table, options.categorical))
    table, targets = examples.table, target_columns(examples, options.target)
    columns, ids = input_columns(examples, targets, options.inputs, options.ignore)
    if len(targets) > 1 and options.task == "classification":
        targets = [class_column(targets, table)]
    labelled = np.flatnonzero(np.all([has_value(column) for column in targets], axis=0))
    if not len(labelled):
        raise InputError(
            f"no row of {table.source} has a value for {targets[0].name!r}", "name another target"
        )
    labels = _labels(examples, targets, labelled, options)
    originals = splits.originals([*columns, *targets], labelled)
    split = _split(examples, labelled, labels, originals, options)
    target = _fit_target(targets, split.training, is_classification=labels is not None)
    fitted = {column: fit_input(column, split.training) for column in columns}
    if not (inputs := tuple(filter(None, fitted.values()))):
        problem = f"{table.source} has no column to learn from, besides targets, row ids and constants"
        raise InputError(problem, "give inputs that vary, or name them with the option inputs")
    coding = Coding(tuple(table.names), table.has_header, inputs, target)
    check_cells(len(targets[0].lines), coding.width + target.width)
    coded, wanted = coding.inputs_of(table), target.encode(targets)
    notes = [f"column {column.name!r} is left out as a row id" for column in ids]
    notes += [f"column {c.name!r} is left out as constant or free text" for c in columns if not fitted[c]]
    if unlabelled := len(coded) - len(labelled):
        notes.append(f"rows left out for want of a target: {unlabelled:,}")
    if (copies := len(labelled) - len(np.unique(originals))) and not _keeps_own_split(examples, options):
        notes.append(f"rows that repeat another, and stay in its set: {copies:,}")
    if not len(split.validation):
        notes.append("no rows are held out for validation, so nothing checks for overfitting")
    training, validation, test = (Batch(rows, coded[rows], wanted[rows]) for rows in split)
    return Dataset(coding, training, validation, test, tuple(notes))


def _prepared(table: Table, categorical: tuple[str, ...]) -> Table:
    if len(set(names := table.names)) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise InputError(f"{table.source} has several columns named {repeated!r}", "rename all but one")
    codes = {column_named(table, name) for name in categorical}
    return attrs.evolve(table, columns=tuple(as_categories(c) if c in codes else c for c in table.columns))


def _labels(examples: Examples, targets: list[Column], rows: splits.Rows, options: DataOptions) -> Any:
    """Each row's class as a number from 0, or None for regression."""
    is_stated = examples.is_classification if options.task is None else options.task == "classification"
    if is_stated is False or len(targets) > 1:
        return None
    distinct, labels = np.unique(labels_of(targets[0])[rows], return_inverse=True)
    if not is_stated and targets[0].is_numeric and not _look_like_classes(distinct, len(rows)):
        return None
    if not targets[0].is_numeric and _look_like_names(len(distinct), len(rows), bool(is_stated)):
        raise InputError(
            f"the target column {targets[0].name!r} of {examples.table.source} holds a different name in "
            f"{'each row' if len(distinct) == len(rows) else 'most rows'}, such as {distinct[0]!r:.40}, "
            "so it has no classes to learn",
            "name the column to predict with the option target, as in --set problem.target=1",
        )
    if not 2 <= len(distinct) <= MAX_CLASSES:
        raise InputError(
            f"the target {targets[0].name!r} of {examples.table.source} has {len(distinct):,} distinct "
            f"values, and classification takes 2 to {MAX_CLASSES:,}",
            "name the column of classes with the option target, or set the option task to regression",
        )
    return labels


def _look_like_classes(distinct: NDArray[np.float64], rows: int) -> bool:
    return not (distinct % 1).any() and len(distinct) <= min(_MOST_NUMBERED_CLASSES, max(rows // 2, 2))


def _look_like_names(distinct: int, rows: int, is_stated: bool) -> bool:
    """A few rows may well have a class each, as when a network learns the shapes of the digits."""
    if rows >= splits.FEWEST_TO_SPLIT:
        return 2 * distinct > rows and not (is_stated and distinct < rows)
    return not is_stated and distinct == rows >= _FEWEST_NAMES


def _keeps_own_split(examples: Examples, options: DataOptions) -> bool:
    return bool(examples.set_sizes) and options.validation is None and options.test is None


def _split(
    examples: Examples, rows: splits.Rows, labels: Any, originals: splits.Rows, options: DataOptions
) -> splits.Split:
    """The distinct rows are split, and their copies follow: a test on rows seen in training is no test."""
    if examples.set_sizes and _keeps_own_split(examples, options):
        return splits.consecutive(rows, examples.set_sizes)
    distinct = np.unique(originals)
    strata = np.zeros_like(distinct) if labels is None else labels[distinct]
    sets = splits.stratified(distinct, strata, options.validation, options.test, options.split_seed)
    return splits.Split(*(rows[np.isin(originals, chosen)] for chosen in sets))


def _fit_target(columns: list[Column], training: splits.Rows, is_classification: bool) -> Target:
    if not is_classification:
        return Quantities(tuple(fit_number(c.name, c.numbers(allow_missing=True)[training]) for c in columns))
    labels = np.unique(labels_of(columns[0])[training]).tolist()
    if len(labels) < 2:
        raise InputError(
            f"the training rows of {columns[0].source} have one class", "set the option validation"
        )
    if not columns[0].is_numeric:
        return Classes(columns[0].name, tuple(sorted(labels, key=key_of)))
    are_whole = all(label % 1 == 0 and abs(label) < 2**53 for label in labels)
    return Classes(columns[0].name, tuple(map(int, labels) if are_whole else labels))
