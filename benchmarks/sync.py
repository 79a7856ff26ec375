"""Times a sync with a PostgreSQL server on loopback: of a backlog, of nothing new, and of a minute's news.

python -m benchmarks.sync [INPUTS]
"""

import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import sqlalchemy as sa

from kiosk.fleet.syncing import sync_kiosk
from kiosk.settings import save_settings
from logs_db.audio import write_audio
from logs_db.central import Central
from logs_db.database import Database
from logs_db.labels import add_labels
from logs_db.records import new_id
from logs_db.schema import inputs
from tests.logged import log
from tests.postgres import running_server
from tests.speech import say, scene


class Watched(Database):
    longest = 0.0  # that the write lock was held

    @contextmanager
    def writing(self):
        with super().writing() as connection:
            began = time.perf_counter()
            yield connection
        self.longest = max(self.longest, time.perf_counter() - began)


def hear(database: Database, sound: Path, count: int) -> None:
    names = [sound.with_stem(new_id()) for _ in range(count)]
    for name in names:
        name.hardlink_to(sound)
    ids = log(database, *({"text": "where is the pool", "audio": str(n.relative_to(database.folder))} for n in names))
    add_labels(database, ids[::10], {"category": "adult"}, "benchmark")


def timed(name: str, database: Watched, repeats: int = 1, before=lambda: None) -> None:
    spent = []
    for _ in range(repeats):
        before()
        database.longest = 0.0
        wall, cpu = time.perf_counter(), time.process_time()
        sync_kiosk(database)
        spent.append((time.perf_counter() - wall, time.process_time() - cpu, database.longest))
    wall, cpu, lock = np.median(spent, axis=0)
    print(f"  {name:32}{wall:7.3f} s wall {cpu:7.3f} s kiosk CPU {1000 * lock:5.0f} ms longest write lock")


def measure(url: str, data: Path, count: int) -> None:
    save_settings(data, central=url)
    with closing(Central(data, url)) as central, closing(Watched(data)) as database:
        sound = data / write_audio(database, "sound", scene(0.3, say("where is the swimming pool"), 0.3), 16_000)
        sync_kiosk(database)
        hear(database, sound, count)
        print(f"{count:,} inputs, {count * sound.stat().st_size / 1e6:,.0f} MB of audio, a tenth labelled")
        timed("all of them up", database)
        with central.reading() as connection:
            ids = connection.scalars(sa.select(inputs.c.id).limit(count // 10)).all()
        add_labels(central, ids, {"transcript": "where is the pool"}, "benchmark")
        timed("labels for a tenth down", database)
        sync_kiosk(database)
        timed("nothing new", database, 5)
        timed("ten new inputs", database, 5, lambda: hear(database, sound, 10))


def main(count: int) -> None:
    with running_server(durable=True) as server, tempfile.TemporaryDirectory() as folder:
        for size in (count, 10 * count):
            measure(server.url(server.create()), Path(folder, str(size)), size)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000)
