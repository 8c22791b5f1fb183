"""`tirada serve`: migrate the database and serve the site."""

import argparse
import os
import signal
import socket
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from tirada.commands import BadInput, Subcommands, start_django
from tirada.folders import data_folder

LOOPBACK = ("127.0.0.1", "localhost", "::1")


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("serve", help="migrate the database and serve the site")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--demo", action="store_true", help="open on campaigns in mid-play, with data of their own")
    parser.add_argument("--no-worker", action="store_true", help="leave deadlines and mail to `tirada worker`")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    if options.demo:
        _isolate_demo(options.host)
    elif options.host not in LOOPBACK and not os.environ.get("TIRADA_BASE_URL"):
        os.environ.setdefault("TIRADA_ALLOWED_HOSTS", "*")
    _check_address(options.host, options.port)
    start_django()
    _prepare_database(demo=options.demo)

    import uvicorn

    from accounts.notifications.emails import local_addresses

    host = f"[{options.host}]" if ":" in options.host else options.host
    print(f"Tirada is at http://{host}:{options.port}/ with its data in {data_folder()}", flush=True)
    local_addresses.append(f"http://{host}:{options.port}")
    with _sqlite_held_open():
        uvicorn.run(
            "tirada.asgi:application" if options.no_worker else "tirada.asgi:application_with_worker",
            host=options.host,
            port=options.port,
            lifespan="off" if options.no_worker else "on",
            log_level="warning",
        )


@contextmanager
def _sqlite_held_open() -> Iterator[None]:
    """Keep one idle connection to SQLite, so that the site can still be read when the disk is full.

    The last connection to close deletes the log and its index, and the next cannot read without room to make them.
    """
    from django.db import connection

    if connection.vendor != "sqlite":
        yield
        return
    # uvicorn ends by raising the signal again. Exiting in order lets the close below fold the log into the database.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit())
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as held:
        held.execute("SELECT count(*) FROM sqlite_master").fetchall()
        yield


def _isolate_demo(host: str) -> None:
    """Give the demo a data folder of its own, and cut it off from a real site's database, Redis and mail."""
    if host not in LOOPBACK:
        raise BadInput("The demo lets anyone in without a password, so it binds only to 127.0.0.1.")
    os.environ.update(TIRADA_DATA_DIR=str(data_folder() / "demo"), TIRADA_DEMO="1")
    for name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "TIRADA_BASE_URL", "TIRADA_ALLOWED_HOSTS"):
        os.environ.pop(name, None)


def _check_address(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise BadInput(f"Cannot listen on {host}, port {port}: {error}") from error


def _prepare_database(*, demo: bool) -> None:
    from django.core.management import call_command
    from django.db import OperationalError, connections

    try:
        call_command("migrate", interactive=False, verbosity=0)
    except OperationalError as error:
        raise BadInput(f"Cannot reach the database: {error}") from error
    if demo:
        from tirada.demo import build_demo

        build_demo()
    connections.close_all()
