"""`kiosk forget`"""

import getpass
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.commands.options import DEFAULT_DATA, CentralOption, DataOption, JsonOption, open_log
from kiosk.errors import KioskError
from kiosk.output import results

if TYPE_CHECKING:
    from logs_db.database import Database

FromOption = Annotated[
    str | None,
    typer.Option("--from", "--since", metavar="TIME", help='Local time: "14:00", "yesterday 2pm", "2027-03-01".'),
]
ToOption = Annotated[
    str | None,
    typer.Option("--to", "--until", metavar="TIME", show_default="now", help="That day or minute is included."),
]
LastOption = Annotated[str | None, typer.Option(metavar="LENGTH", help='Instead: "10 minutes", "2h", "3 days".')]
KioskOption = Annotated[str | None, typer.Option(metavar="NAME", help="With --central: only this kiosk's inputs.")]


def forget(
    start: FromOption = None,
    end: ToOption = None,
    last: LastOption = None,
    data: DataOption = DEFAULT_DATA,
    central: CentralOption = False,
    kiosk: KioskOption = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    author: Annotated[str | None, typer.Option(metavar="NAME", help="Who asks for it. Default: this user.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Erase what visitors said in a span of time: audio, words and labels. It cannot be undone."""
    from contextlib import closing

    from kiosk.privacy import forgetting
    from kiosk.privacy.plan import plan_erasure
    from kiosk.privacy.spans import read_span
    from logs_db.records import now

    span = read_span(start, end, last, now())
    if kiosk and not central:
        raise KioskError("--kiosk needs --central; a kiosk's own log holds only its own inputs")
    with closing(open_log(data, central)) as database, results(as_json) as show:
        plan = plan_erasure(database, span, _kiosk_id(database, kiosk), author or getpass.getuser())
        if not yes:
            typer.echo("\n".join(plan.lines), err=True)
            _confirm()
        forgetting.forget(database, plan.erasure)
        fields = {"since": span.since, "until": span.until, **asdict(plan.extent), "summary": plan.summary}
        show(fields, plan.summary)


def _kiosk_id(database: Database, name: str | None) -> str | None:
    if name is None:
        return None if database.central else database.kiosk_id
    from logs_db.fleet import read_members

    members = read_members(database)
    for member in members:
        if name.casefold() in (member.name.casefold(), member.id):
            return member.id
    raise KioskError(f'there is no kiosk "{name}"; there are: {", ".join(member.name for member in members) or "none"}')


def _confirm() -> None:
    try:
        agreed = typer.confirm("Erase them for good?", err=True)
    except typer.Abort:
        typer.echo(err=True)
        raise KioskError("nothing was erased; a script gives --yes") from None
    if not agreed:
        raise KioskError("nothing was erased")
