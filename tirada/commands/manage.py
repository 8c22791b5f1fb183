"""`tirada manage`: Django's own management commands."""

import argparse

from tirada.commands import Subcommands, start_django


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("manage", help="run a Django management command")
    parser.add_argument("arguments", nargs="*")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    start_django()
    from django.core.management import execute_from_command_line

    execute_from_command_line(["tirada manage", *options.arguments])
