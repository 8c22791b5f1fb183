"""The `tirada` command. Each module of `tirada.commands` adds its own subcommands."""

import argparse
import importlib
import io
import pkgutil
import sys
from collections.abc import Sequence
from importlib.metadata import version

from tirada import commands
from tirada.commands import BadInput


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a subcommand, and return the exit status."""
    # Names and dice signs reach past ASCII, and JSON is UTF-8 whatever the locale says.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    parser = argparse.ArgumentParser(prog="tirada", description="Play tabletop RPG campaigns by post.")
    parser.add_argument("--version", action="version", version=f"tirada {version('tirada')}")
    subcommands = parser.add_subparsers(title="commands", dest="command", required=True)
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(subcommands)
    words = list(sys.argv[1:] if arguments is None else arguments)
    # Everything after `manage` is Django's, options included.
    options = parser.parse_args(["manage", "--", *words[1:]] if words[:1] == ["manage"] else words)
    try:
        options.run(options)
    except BadInput as error:
        print(f"tirada {options.command}: {error}", file=sys.stderr)
        return 2
    return 0
