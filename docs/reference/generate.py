"""Writes the reference pages from the code: python docs/reference/generate.py"""

import inspect
import json
import re
from importlib import metadata
from pathlib import Path

import heurx
import heurx.plugins
from heurx.composition.inventory import describe
from heurx.plugins import Registry

HERE = Path(__file__).parent
BUNDLED = {"heurx", *(f"heurx-{folder.name}" for folder in (HERE.parents[1] / "plugins").iterdir())}
NOTICE = "<!-- Generated from the code by generate.py, beside this file. -->"
PARTS = [
    *(
        "Problem",
        "Instance",
        "Encoding",
        "Solution",
        "Constrained",
        "Snapshot",
        "Neighbourhood",
        "Edits",
        "Construction",
    ),
    "Genes",
    "PartialSolution",
    *("GreedyScores", "Crossover", "Acceptance", "Cooling", "TabuMemory", "Change", "Search", "Run", "Rng"),
]


def pages() -> dict[str, str]:
    points = metadata.entry_points(group="heurx")
    registry = Registry(point for point in points if point.dist and point.dist.name in BUNDLED)
    if failures := [plugin.error for plugin in registry.plugins if plugin.error]:
        raise SystemExit("\n".join(failures))
    blocks = {"hooks.md": hooks(registry), "components.md": components(registry), "parts.md": parts()}
    return {name: "\n\n".join([NOTICE, *filter(None, page)]) + "\n" for name, page in blocks.items()}


def hooks(registry):
    yield "# Hooks"
    yield (
        "A plugin implements a hook as a function of that name, marked `@heurx.plugins.hookimpl`, in the "
        "module of its entry point: see [Writing plugins](../plugins.md#registering). For a hook of a "
        "distribution that may not be installed, write `@hookimpl(optionalhook=True)`."
    )
    for name, hook in sorted(vars(registry.manager.hook).items()):
        if hook.has_spec():
            function = hook.spec.function
            roles = ", ".join(f"`--{role.name}`" for role in registry.roles.values() if role.hook == name)
            names = ", ".join(sorted({f"`{found.entry.name}`" for found in registry.entries(name)}))
            yield f"## {name}"
            yield inspect.getdoc(function)
            facts = {
                "Defined in": f"`{function.__module__}`",
                "Returns": f"`{_plain(inspect.formatannotation(function.__annotations__['return']))}`",
                "Fills": roles,
                "Bundled": names,
            }
            yield "\n".join(f"- {label}: {fact}" for label, fact in facts.items() if fact)
    for record in (heurx.plugins.Entry, heurx.plugins.Role, heurx.Preset):
        yield f"## {record.__name__}"
        yield f"`heurx.{'plugins.' * (record is not heurx.Preset)}{record.__name__}{_signature(record)}`"
        yield inspect.getdoc(record)


def components(registry):
    yield "# Components"
    yield (
        "Set an option with `--set ROLE.OPTION=VALUE` or `--set NAME.OPTION=VALUE`. A problem may preset "
        "other defaults, and a run's `composition` has those in force. `heurx describe NAME` prints the same."
    )
    roles = {"heurx_problems": "problem"}
    for role in registry.roles.values():
        roles.setdefault(role.hook, role.name)
    for hook, role in roles.items():
        kind = hook.removeprefix("heurx_").replace("_", " ")
        yield f"## {kind.capitalize()}"
        names = sorted({found.entry.name for found in registry.entries(hook)})
        found = [about for name in names for about in describe(name, registry) if about["kind"] == kind]
        for about in sorted(found, key=lambda about: about["fits"] or ""):
            unique = sum(other["name"] == about["name"] for other in found) == 1
            yield f"### {about['name']} ({role}{'' if unique else ' for ' + str(about['fits'])})"
            yield from _component(about)


def parts():
    yield "# Parts"
    yield "The methods of each role. [Writing plugins](../plugins.md) says which are needed."
    for name in PARTS:
        cls = getattr(heurx, name)
        yield f"## {name}"
        yield inspect.cleandoc(cls.__doc__ or "")
        methods = {key: getattr(value, "py_func", value) for key, value in vars(cls).items() if key[0] != "_"}
        rows = [
            (f"`{key}{_signature(f)}`", f.__doc__ or "")
            for key, f in methods.items()
            if inspect.isfunction(f)
        ]
        yield _table(["Method", "Meaning"], rows)


def _component(about):
    yield about["description"] or about["summary"]
    needs = [f"`--{role}`" + (f" (`{name}`)" if name else "") for role, name in about["roles"].items()]
    fits = f" For `{about['fits']}`." if about["fits"] else ""
    yield f"From {about['distribution']}.{fits}" + (f" Uses {', '.join(needs)}." if needs else "")
    rows = [(f"`{o['name']}`", _default(o["default"]), o["takes"], o["help"]) for o in about["options"]]
    yield _table(["Option", "Default", "Takes", "Meaning"], rows)


def _default(value):
    return "auto" if value is None else json.dumps(value).strip('"')


def _signature(function):
    text = re.sub(
        r"(numpy\.ndarray|NDArray)\[.*?Any\]+(, numpy\.dtype\[.*?\]+)?",
        "Array",
        str(inspect.signature(function)),
    )
    return _plain(re.sub(r"self(, )?", "", text, count=1)).replace("'", "")


def _plain(annotation):
    return re.sub(r"\b(?:[a-z_]+\.)+(?=\w)", "", annotation)


def _table(header, rows):
    cells = ([" ".join(cell.split()).replace("|", "\\|") for cell in row] for row in [header, *rows])
    first, *rest = (f"| {' | '.join(row)} |" for row in cells)
    return "\n".join([first, "|" + "---|" * len(header), *rest]) if rest else ""


if __name__ == "__main__":
    for name, text in pages().items():
        (HERE / name).write_text(text, encoding="utf-8")
