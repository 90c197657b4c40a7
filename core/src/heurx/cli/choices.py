"""The options by which commands choose components."""

import click

from heurx.errors import InputError
from heurx.plugins import installed

ROLE = "role_"


def role_options() -> list[click.Parameter]:
    """One for each role that any plugin registers. Its parameter's name starts with `ROLE`."""
    return [
        click.Option([f"--{name}", ROLE + name.replace("-", "_")], metavar="NAME", help=role.summary)
        for name, role in installed().roles.items()
    ]


def parse_setting(written: str) -> tuple[str, str]:
    key, equals, value = written.partition("=")
    if not equals:
        raise InputError(f"--set {written} has no value", "write ROLE.OPTION=VALUE, as in cooling.rate=0.95")
    return key, value
