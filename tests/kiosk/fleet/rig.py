"""Kiosks with real logs, and a central database of their own."""

import shutil
from decimal import Decimal

import numpy as np
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from kiosk.fleet.connecting import open_central
from kiosk.fleet.syncing import sync_kiosk
from kiosk.privacy.forgetting import forget
from kiosk.settings import save_settings
from logs_db import migrations, schema
from logs_db.audio import add_capture, write_audio
from logs_db.database import Database
from logs_db.erasures import Erasure
from logs_db.inputs import add_alert, find_input
from logs_db.orders import add_order, next_number
from logs_db.records import Line, Order, new_id
from tests.kiosk.fleet.proxy import Proxy
from tests.logged import log

SOUND = np.random.default_rng(0).integers(-9000, 9000, 1600).astype(np.float32) / 2**15
TRAVELLING = ("inputs", "captures", "orders", "order_statuses", "alerts", "faults", "labels", "current_labels")
UNBROKEN = 10**12, False


class Kiosk:
    def __init__(self, folder):
        self.folder, self.log = folder, Database(folder)

    def hear(self, text="hello", **fields):
        """A spoken input with its raw capture."""
        fields = {"id": new_id(), "stream_id": new_id(), "text": text, "signal": SOUND, "audio_start": 0.0} | fields
        raw = write_audio(self.log, f"{fields['id']}.raw0", np.column_stack([SOUND, -SOUND]), 16_000)
        with self.log.writing() as connection:
            add_capture(connection, fields["stream_id"], range(len(SOUND)), raw)
        return log(self.log, fields)[0]

    def order(self, **fields):
        cause = find_input(self.log, self.hear("that is all", **fields))
        with self.log.writing() as connection:
            line = Line("latte", 1, {}, Decimal("3.10"))
            number = next_number(connection, "live")
            order = Order(
                number=number, lines=(line,), total=line.price, currency="EUR", allergies=("nuts",), delivery="pending"
            )
            add_order(connection, order, cause)
            add_alert(connection, "I have lost my mum", cause)
        return order.id

    def forget(self, since, until):
        forget(self.log, Erasure(kiosk_id=self.log.kiosk_id, since=since, until=until))

    def sync(self, **options):
        return sync_kiosk(self.log, **options).moved

    def copy_to(self, folder):
        self.log.close()
        shutil.copytree(self.folder, folder, symlinks=True)
        return folder

    def restore(self, copy):
        self.log.close()
        shutil.rmtree(self.folder)
        self.log = Database(shutil.copytree(copy, self.folder, symlinks=True))


class Fleet:
    def __init__(self, server, folder):
        self.server, self.folder, self.name = server, folder, server.create(like=server.template)
        self.office = folder / "office"
        save_settings(self.office, central=server.url(self.name))
        self.central = open_central(self.office)
        self._proxies = []

    def kiosk(self, name, fate=None):
        proxy = fate and Proxy(self.server.port, fate)
        self._proxies += [proxy] if proxy else []
        save_settings(self.folder / name, name=name, central=self.server.url(self.name, proxy and proxy.port))
        kiosk = Kiosk(self.folder / name)
        kiosk.proxy = proxy
        return kiosk

    def assert_agrees(self, *kiosks):
        """The central database holds just what these kiosks hold, to the last byte of audio."""
        for table in TRAVELLING:
            assert rows(self.central, table) == in_order(row for kiosk in kiosks for row in rows(kiosk.log, table))
        files = {
            str(path.relative_to(k.folder)): path.read_bytes() for k in kiosks for path in k.folder.glob("audio/*/*")
        }
        assert dict(rows(self.central, "recordings")) == files

    def close(self):
        self.central.close()
        for proxy in self._proxies:
            proxy.close()
        self.server.execute(f"DROP DATABASE {self.name} (FORCE)")


def rows(database, table, column=None):
    with database.reading() as connection:
        found = connection.execute(schema.metadata.tables[table].select())
        return in_order(getattr(row, column) if column else tuple(row) for row in found)


def in_order(found):
    return sorted(found, key=repr)


def make_first_schema(url):
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", migrations.__path__[0])
        command.upgrade(config, "0001")
