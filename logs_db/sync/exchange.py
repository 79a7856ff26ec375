"""One whole sync."""

from collections import Counter

import sqlalchemy as sa

from logs_db.central import Central
from logs_db.database import Database
from logs_db.sync.down import receive
from logs_db.sync.roll_call import Caller, report_in
from logs_db.sync.up import Unlearn, send_batch

_END_EARLIER_SESSIONS = sa.text("""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE application_name = :client AND pid <> pg_backend_pid()
    AND datname = current_database() AND usename = current_user
""")


def client_name(log: Database) -> str:
    """Open the central database under it."""
    return f"kiosk sync {log.kiosk_id}"


def exchange(log: Database, central: Central, caller: Caller, unlearn: Unlearn) -> Counter[str]:
    """Returns how much of each kind has moved. Only one may run on a log at a time."""
    with central.reading() as remote:  # after a cut, the server may still hold the rows of a half-sent batch
        remote.execute(_END_EARLIER_SESSIONS, {"client": client_name(log)})
    report_in(log, central, caller)
    tally, applied = Counter[str](), set[str]()
    receive(log, central, tally, applied)
    more = True
    while more:
        more = send_batch(log, central, tally, unlearn)
        receive(log, central, tally, applied)
    return +tally
