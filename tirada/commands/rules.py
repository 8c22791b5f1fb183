"""`tirada rules`: list every rule of every system."""

import argparse
import textwrap

from engine.rulebook import all_rules
from engine.words import LANGUAGES
from tirada.commands import Subcommands, print_json


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("rules", help="list every rule of every system")
    parser.add_argument("--language", choices=LANGUAGES, default="en")
    parser.add_argument("--json", action="store_true")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    language, rules = options.language, all_rules().values()
    if options.json:
        print_json(
            [
                {
                    "name": rule.name,
                    "title": rule.title.say(language),
                    "text": rule.text.say(language),
                    "rulings": [ruling.say(language) for ruling in rule.rulings],
                }
                for rule in rules
            ]
        )
        return
    ruling_label = "Criterio" if language == "es" else "Ruling"
    for rule in rules:
        print(f"{rule.name}: {rule.title.say(language)}")
        for paragraph in (
            rule.text.say(language),
            *(f"{ruling_label}: {ruling.say(language)}" for ruling in rule.rulings),
        ):
            print(textwrap.fill(paragraph, width=100, initial_indent="    ", subsequent_indent="    "))
