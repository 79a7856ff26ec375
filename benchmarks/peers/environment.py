"""The peers' own Python environment, in the cache folder, so that the project's stays free of them."""

import subprocess
import sys
import sysconfig
import venv

from filelock import FileLock

from kiosk.paths import cache

HOME = cache() / "peers"
ENVIRONMENT = HOME / f"python{sysconfig.get_python_version()}"
PYTHON = ENVIRONMENT / "bin/python"


def install(*requirements):
    """Asks pip only for what it has not installed before, so a second run needs no network."""
    HOME.mkdir(parents=True, exist_ok=True)
    with FileLock(HOME / "install.lock"):
        record = ENVIRONMENT / "installed.txt"
        if not record.exists():
            venv.create(ENVIRONMENT, with_pip=True, symlinks=True)
            record.touch()
        installed = record.read_text().splitlines()
        if missing := [requirement for requirement in requirements if requirement not in installed]:
            print(f"Installing {', '.join(missing)} into {ENVIRONMENT}", file=sys.stderr)
            subprocess.run([PYTHON, "-m", "pip", "install", "-qq", *missing], stdout=sys.stderr, check=True)
            record.write_text("\n".join(installed + missing))


def borrow(*requirements):
    """Makes these peers importable here. Where both environments have a package, the project's wins."""
    install(*requirements)
    sys.path.append(sysconfig.get_path("purelib", "venv", {"base": str(ENVIRONMENT)}))
