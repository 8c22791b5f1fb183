import argparse
import sys

from tirada.commands import BadInput, Subcommands, start_django


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("translations", help="for developers: list strings that lack Spanish")
    parser.add_argument("--unused", action="store_true", help="list translations that nothing uses instead")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    start_django()
    from babel.messages import Catalog, TranslationError, checkers, pofile

    from tirada.translations import in_use, spanish

    used, translated, wanting = in_use(), spanish(), Catalog()
    for entry in translated if options.unused else used:
        twin = (used if options.unused else translated).get(entry.id, entry.context)
        blank = twin is not None and not options.unused and not (twin.string and all(twin.string))
        if entry.id and (twin is None or blank):
            wanting.add(entry.id, context=entry.context, locations=entry.locations)
        elif entry.id and twin and not options.unused:
            try:
                checkers.python_format(translated, twin)
            except TranslationError as error:
                raise BadInput(f"The translation of {entry.id!r} is wrong: {error}") from error
    if len(wanting):
        pofile.write_po(sys.stdout.buffer, wanting, width=0, omit_header=True, sort_by_file=True)
        raise BadInput(f"{len(wanting)} strings are {'unused' if options.unused else 'missing from locale/es/'}.")
