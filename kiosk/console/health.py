"""How the kiosks are doing: the banner above every page, and the page with their states and past faults."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QTreeWidgetItem

from kiosk.console.desk import Desk
from kiosk.console.widgets import Page, across, button, confirmed, down, table, text, when
from kiosk.window.theme import ALARM
from logs_db.fleet import Member, read_members, retire
from logs_db.health import Fault, recent_faults

_POLL_MILLISECONDS = 5_000
_MOST_LINES, _LONGEST_LINE = 3, 220


class HealthBanner(QFrame):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.words = text(kind="trouble")
        self.setLayout(across(self.words))
        self.hide()
        self._polling = QTimer(self, interval=_POLL_MILLISECONDS)
        self._polling.timeout.connect(self.look)
        self._polling.start()
        desk.members_read.connect(self._warn)
        self.look()

    def look(self) -> None:
        desk = self._desk
        if not desk.health.pending:
            desk.health.run(lambda: read_members(desk.database), desk.know_members, self._unreadable)

    def _warn(self) -> None:
        named = self._desk.database.central
        members = sorted(self._desk.members.values(), key=lambda member: not member.quiet)
        self._display([f"{m.name}: {warning}" if named else warning for m in members for warning in m.warnings])

    def _unreadable(self, why: str) -> None:
        self._display([f"The log cannot be read, so faults would go unseen. {why}"])

    def _display(self, warnings: list[str]) -> None:
        lines = [" ".join(warning.split())[:_LONGEST_LINE] for warning in warnings]
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES - 1 :] = [f"{len(lines) - _MOST_LINES + 1} more warnings are on the Health page."]
        self.words.setText("\n".join(lines))
        self.setVisible(bool(lines))


class HealthPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._members: list[Member] = []
        self._faults: list[Fault] = []
        headings = "Kiosk", "State", "Last heartbeat", "Last sync", "Models", "Warnings"
        self.kiosks = table(*headings, stretch=5, widths=(150, 100, 140, 140, 150))
        self.faults = table("Began", "Ended", "Kiosk", "What happened", stretch=3, widths=(140, 140, 150))
        self.retirer = button("Retire this kiosk…", self._retire)
        self.retirer.setEnabled(False)
        self._chosen, whole_fault = text(kind="note"), text(kind="note")
        central = desk.database.central
        for view, column in ((self.kiosks, 3), (self.kiosks, 4), (self.faults, 2)):
            view.setColumnHidden(column, not central)
        self.setLayout(
            down(
                text("Health", "heading"),
                (self.kiosks, 2 if central else 0),
                across((self._chosen, 1), self.retirer),
                text("Recent faults", "section"),
                (self.faults, 3),
                whole_fault,
            )
        )
        if not central:
            self.retirer.hide()
            self.kiosks.setFixedHeight(64)
        self.kiosks.currentItemChanged.connect(lambda *_: self._explain())
        self.faults.currentItemChanged.connect(lambda line, _: whole_fault.setText(line.text(3) if line else ""))
        desk.members_read.connect(lambda: self.refresh() if self.isVisible() else None)

    def refresh(self) -> None:
        desk = self._desk
        self._list_kiosks(list(desk.members.values()))
        desk.log.run(lambda: recent_faults(desk.database), self._list_faults, topic="faults")

    def _list_kiosks(self, members: list[Member]) -> None:
        if members == self._members:
            return
        chosen = self._member()
        self.kiosks.clear()
        self._members = members
        for member in members:
            times = when(member.heard_at), when(member.synced_at)
            line = QTreeWidgetItem(self.kiosks, [member.name, member.state, *times, member.models])
            line.setText(5, " ".join(member.warnings))
            for column in (1, 5) if member.quiet else (5,):
                line.setForeground(column, ALARM)
            if chosen and chosen.id == member.id:
                self.kiosks.setCurrentItem(line)

    def _list_faults(self, faults: list[Fault]) -> None:
        if faults == self._faults:  # so that the list keeps its place
            return
        self.faults.clear()
        self._faults = faults
        for fault in faults:
            ended = when(fault.ended_at) or "Not yet"
            words = [when(fault.began_at), ended, self._desk.kiosk_name(fault.kiosk_id), fault.message]
            line = QTreeWidgetItem(self.faults, words)
            for column in () if fault.ended_at else (1, 3):
                line.setForeground(column, ALARM)

    def _member(self) -> Member | None:
        place = self.kiosks.currentIndex().row()
        return self._members[place] if place >= 0 else None

    def _explain(self) -> None:
        member = self._member()
        self._chosen.setText("\n".join(member.warnings) if member else "")
        self.retirer.setEnabled(member is not None and not member.retired)

    def _retire(self) -> None:
        desk = self._desk
        if (member := self._member()) is None:
            return

        def work() -> list[Member]:
            retire(desk.database, member.id)
            return read_members(desk.database)

        if confirmed(self, f"Stop warning about {member.name} until it syncs again? Its log stays."):
            desk.health.run(work, desk.know_members)
