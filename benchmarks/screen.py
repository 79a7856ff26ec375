"""What the visitor's window costs: `xvfb-run -s "-screen 0 1920x1080x24" python -m benchmarks.screen`."""

import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from benchmarks.finger import press, settle
from benchmarks.rehearsal import Rehearsal
from dialogue.site import Site, load_site
from kiosk.events import ActivityChanged, Levels, Sleep
from kiosk.paths import DEMO_SITE, cache
from kiosk.settings import KioskSettings
from kiosk.window.application import application, present
from kiosk.window.visitor import VisitorWindow


def opened(site: Site) -> tuple[Rehearsal, VisitorWindow]:
    engine = Rehearsal(site, cache())
    window = VisitorWindow(engine, KioskSettings())
    present(window, fullscreen=True)
    settle()
    return engine, window


def share_of_a_core(
    engine: Rehearsal, seconds: int, rate: int = 0, levels: Callable[[], Levels] | None = None
) -> float:
    feed, loop = QTimer(), QEventLoop()
    if levels:
        feed.timeout.connect(lambda: engine.listener(levels()))
        feed.start(1000 // rate)
    QTimer.singleShot(1000 * seconds, loop.quit)
    began = time.process_time()
    loop.exec()
    return (time.process_time() - began) / seconds


def large_site(folder: Path) -> Site:
    (folder / "site.toml").write_text('name = "Large"\nsentence_encoder = "none"')
    answers = (f"a{n},Where is room {n}?,On floor {n % 9}.\n" for n in range(2000))
    (folder / "answers.csv").write_text("id,question,answer\n" + "".join(answers))
    (folder / "menu.csv").write_text("group,name,price\n" + "".join(f"item,dish {n},4.50\n" for n in range(500)))
    return load_site(folder)


def main() -> None:
    application()
    random.seed(0)
    engine, window = opened(load_site(DEMO_SITE))
    idle = share_of_a_core(engine, 100, 10, lambda: Levels(random.uniform(0, 0.25), 0))
    print(f"nobody there: {idle:.1%} of a core")
    engine.tell(Sleep(asleep=True))
    print(f"asleep: {share_of_a_core(engine, 20):.2%} of a core")
    engine.tell(Sleep(asleep=False))
    engine.tell(ActivityChanged("speaking"))
    speaking = share_of_a_core(engine, 10, 30, lambda: Levels(random.random(), random.random()))
    print(f"speaking: {speaking:.1%} of a core")
    window.close()
    with tempfile.TemporaryDirectory() as folder:
        engine, window = opened(large_site(Path(folder)))
        for label in ("Topics", "More", "Menu", "More", "Dish"):
            began = time.process_time()
            press(window, label)
            print(f"2,000 answers and 500 items, {label}: {1000 * (time.process_time() - began):.0f} ms")


if __name__ == "__main__":
    main()
