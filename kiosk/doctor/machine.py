"""The disk, the log, the running kiosk, and how the machine starts."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryFile

from kiosk.doctor.findings import Finding
from kiosk.errors import KioskError
from kiosk.settings import KioskSettings
from kiosk.setup.units import UNITS
from kiosk.supervision.disk import Disk
from logs_db.database import FILE_NAME, Database
from logs_db.files import private_folder
from logs_db.health import standing_warnings
from logs_db.records import local_minute

SYSTEMD = Path("/etc/systemd/system")


def check_disk(data: Path) -> Iterator[Finding]:
    folder = next(folder for folder in (data.resolve(), *data.resolve().parents) if folder.exists())
    disk = Disk(folder)
    if problem := disk.problem(warned=False):
        mend = "Make room, or keep less: `kiosk setup --retention DAYS`, or `kiosk setup --no-audio`."
        yield Finding("disk", "warning" if disk.has_room_for_audio() else "fault", problem, mend)
        return
    try:
        with TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"kiosk")
            os.fsync(file.fileno())
    except OSError as error:
        raise KioskError(f"{folder}: cannot be written to: {error.strerror}") from error
    if data.is_dir() and private_folder(data).stat().st_mode & 0o077:
        mend = "Put it on a file system that keeps permissions, such as ext4, and give it to this user."
        yield Finding("disk", "warning", f"other users can read {data}", mend)
        return
    yield Finding("disk", "ok", f"{shutil.disk_usage(folder).free / 10**9:.1f} GB is free for {data}")


def check_log(data: Path, running: bool) -> Iterator[Finding]:
    if not (data / FILE_NAME).exists():
        yield Finding("log", "ok", "there is none yet")
        return
    with closing(Database(data)) as database:
        with database.reading() as connection:
            verdict = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()
        if verdict != "ok":
            raise KioskError(f"{data / FILE_NAME}: is damaged")
        yield Finding("log", "ok", "it is sound")
        standing = standing_warnings(database)
    for fault in standing:
        message = f"since {local_minute(fault.began_at)}: {fault.message}"
        if running:
            yield Finding(
                "kiosk", "fault", message, "Stop the kiosk and run `kiosk doctor` again, or see docs/faults.md."
            )
        else:
            yield Finding("kiosk", "warning", f"when it last ran, {message}", "It clears once the kiosk runs well.")
    if running and not standing:
        yield Finding("kiosk", "ok", "it is running, and reports no fault")


def check_central(data: Path) -> Iterator[Finding]:
    from kiosk.fleet.connecting import open_central

    open_central(data).close()
    yield Finding("central", "ok", "the fleet's database answers")


def check_start(settings: KioskSettings, systemd: Path = SYSTEMD) -> Iterator[Finding]:
    """Warnings, since a kiosk on someone's desk needs none of this."""
    if not settings.pin_hash:
        yield Finding(
            "PIN", "warning", "there is none, so staff cannot leave a full screen", "Run `kiosk setup --pin`."
        )
    if not (systemd / "multi-user.target.wants" / UNITS[0]).is_symlink():
        mend = "Run `kiosk setup`, and then the commands that it prints."
        yield Finding("power-on", "warning", "the kiosk does not start at power-on", mend)
    elif not shutil.which("cage"):
        yield Finding(
            "power-on", "fault", "cage, which runs the screen, is missing", "Run `sudo apt-get install cage xwayland`."
        )
    elif (systemd / "default.target").resolve().name != "multi-user.target":
        mend = "Run `sudo systemctl set-default multi-user.target`."
        yield Finding("power-on", "warning", "a desktop may start as well", mend)
    elif logins := [file for file in systemd.glob("*getty@tty*.d/*.conf") if b"--autologin" in file.read_bytes()]:
        message = "after staff stop the kiosk, the screen is a shell that asks for no password"
        yield Finding("power-on", "warning", message, f"Delete {logins[0]}.")
    else:
        yield Finding("power-on", "ok", "the kiosk starts by itself, with no desktop")
