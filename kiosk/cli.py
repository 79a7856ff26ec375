"""The `kiosk` command. Command modules import heavy things inside their function, so that `--help` is quick."""

import os
import sys

import typer

from audition.errors import AuditionError
from dialogue.errors import SiteError
from kiosk.commands.ask import ask
from kiosk.commands.backup import backup
from kiosk.commands.board import board
from kiosk.commands.calibrate import calibrate
from kiosk.commands.check import check
from kiosk.commands.classify import classify
from kiosk.commands.console import console
from kiosk.commands.doctor import doctor
from kiosk.commands.evaluate import evaluate
from kiosk.commands.export import export
from kiosk.commands.fetch import fetch
from kiosk.commands.forget import forget
from kiosk.commands.import_ import import_
from kiosk.commands.init import init
from kiosk.commands.log import log
from kiosk.commands.models import models
from kiosk.commands.replay import replay
from kiosk.commands.report import report
from kiosk.commands.restore import restore
from kiosk.commands.retrain import retrain
from kiosk.commands.run import run
from kiosk.commands.separate import separate
from kiosk.commands.setup import setup
from kiosk.commands.sync import sync
from kiosk.commands.train import train
from kiosk.errors import KioskError
from kiosk.output import warn
from logs_db.errors import LogError

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
INSTALLING = (run, setup, fetch, doctor, calibrate, sync)
OPERATING = (init, check, ask, board, console, report, log, import_, export, backup, restore, forget, retrain, models)
DEVELOPING = (replay, classify, separate, evaluate, train)
for command in (*INSTALLING, *OPERATING, *DEVELOPING):
    # The whole first sentence, which the list of commands would otherwise cut to one line.
    summary = (command.__doc__ or "").partition(".")[0] + "."
    app.command(command.__name__.removesuffix("_"), short_help=summary)(command)


@app.callback()
def set_threads() -> None:
    """An offline kiosk that answers spoken questions and takes meal orders."""
    # numpy reads these once, as it loads. Spare threads would spin while they wait for the next block of sound.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")


def main() -> None:
    try:
        app(prog_name="kiosk")
    except (AuditionError, SiteError, LogError, KioskError) as error:
        warn(str(error))
        sys.exit(1)
    except OSError as error:
        warn(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(1)
