"""The command line. It parses, calls the public API and prints; it decides nothing.

Commands import what they need when they run, so that ``--help`` stays quick.
"""

import gc
import logging
import os
import signal
import sys

import click

from topogait.cli import (
    catalogue,
    demo,
    exports,
    footage,
    gallery,
    labels,
    people,
    research,
    watching,
)
from topogait.cli.output import NoticeHandler, complain
from topogait.errors import TopogaitError, UsageError
from topogait.parallel import forking


@click.group(
    commands=[
        demo.demo,
        people.enroll,
        people.identify,
        people.verify,
        gallery.adapt,
        gallery.gallery,
        labels.train,
        labels.classify,
        watching.monitor,
        footage.weights,
        footage.silhouettes,
        exports.signature,
        exports.barcodes,
        research.inspect,
        research.run,
        research.learn,
        catalogue.plugins,
        catalogue.recipes,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="topogait", message="topogait %(version)s")
def app() -> None:
    """Recognise people and their activity from the topology of their gait.

    The exit status is 0, or 1 if an input could not be used, 2 for a wrong call or recipe, and 3
    if 'verify' rejects.
    """


def main() -> None:
    """Run the command in ``sys.argv``."""
    # Importing numba makes many objects and no garbage, and collecting would take a tenth longer.
    gc.set_threshold(200_000)
    forking.allow()
    # As an exception, so that drafts are cleared away.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    for package in ("topogait", "topogait_plugins"):
        logging.getLogger(package).addHandler(NoticeHandler())
        logging.getLogger(package).setLevel(logging.INFO)
    try:
        try:
            app(prog_name="topogait")
        finally:
            sys.stdout.flush()
            gc.freeze()  # spares the collection at exit
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except TopogaitError as error:
        complain(str(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(1)
