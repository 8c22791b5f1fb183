"""Each module has a `register(subcommands)`, and imports Django only when its command runs."""

import argparse
from typing import TypeAlias

import msgspec

Subcommands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


class BadInput(Exception):
    """Ends the command with status 2 and this message."""


def print_json(value: object) -> None:
    print(msgspec.json.format(msgspec.json.encode(value, order="deterministic")).decode())
