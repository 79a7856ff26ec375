"""`kiosk evaluate`"""

from typing import Annotated

import typer

from kiosk.commands import options
from kiosk.commands.chosen_site import SiteOption, chosen_site
from kiosk.commands.retrain import background_job, report

_HELP = 'The beginning of a name from `kiosk models`, or "shipped".'


def evaluate(
    version: Annotated[str | None, typer.Argument(show_default="the one in use", help=_HELP)] = None,
    site: SiteOption = None,
    data: options.DataOption = options.DEFAULT_DATA,
    central: options.CentralOption = False,
    recognizer: options.RecognizerOption = options.Recognizer.AUTO,
    rejector: options.FeaturesOption = options.Features.AUTO,
    as_json: options.JsonOption = False,
) -> None:
    """Score a version of the models on the labelled log."""
    job = background_job(chosen_site(site, data), data, central, recognizer, rejector)

    from kiosk.learning.retraining import evaluate_version

    report(lambda: evaluate_version(job, version), as_json)
