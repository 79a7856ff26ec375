"""`kiosk retrain`"""

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kiosk.commands.chosen_site import SiteOption, chosen_site
from kiosk.commands.options import (
    DEFAULT_DATA,
    CentralOption,
    DataOption,
    Features,
    FeaturesOption,
    JsonOption,
    Recognizer,
    RecognizerOption,
    existing,
    open_log,
)
from kiosk.output import one_line, results

if TYPE_CHECKING:
    from kiosk.learning.retraining import Job


def retrain(
    site: SiteOption = None,
    data: DataOption = DEFAULT_DATA,
    central: CentralOption = False,
    recognizer: RecognizerOption = Recognizer.AUTO,
    rejector: FeaturesOption = Features.AUTO,
    as_json: JsonOption = False,
) -> None:
    """Retrain from the labelled log, and switch to the result if it is better."""
    job = background_job(chosen_site(site, data), data, central, recognizer, rejector)

    from kiosk.learning.retraining import retrain_models

    report(lambda: retrain_models(job), as_json)


def background_job(site: Path, data: Path, central: bool, recognizer: Recognizer, rejector: Features) -> Job:
    """From here on the process has the lowest priority, so that a running kiosk comes first."""
    existing(data)
    os.nice(19)
    with suppress(AttributeError, OSError):  # only Linux has it, and not every container
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))

    from audition.hearing import Choices
    from dialogue.site import load_site
    from kiosk.learning.retraining import Job

    choices = Choices(recognizer.value, rejector=rejector.value)
    job = Job(data, load_site(site), choices, lambda line: print(one_line(line), file=sys.stderr, flush=True))
    if not central:
        return job
    from kiosk.fleet.models import follow_approval

    database = open_log(data, central)
    follow_approval(database, database)
    return replace(job, data=database.folder, central=database)


def report(work: Callable[[], Mapping[str, Any]], as_json: bool) -> None:
    with results(as_json) as show:
        result = work()
        for line in [""] if as_json else result["lines"]:
            show(result, line)
