"""The page on which the menu's items and options are edited."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QLabel

from dialogue.editing import read_menu_rows, save_menu_row
from dialogue.tables import Row
from kiosk.console.desk import Desk
from kiosk.console.forms import EditorPage, Field, Form
from kiosk.console.widgets import button, table
from kiosk.window.pictures import load_picture

ITEM = "item"
_FOR_BOTH = (
    Field("name", "Name", "As visitors say it"),
    Field("price", "Price", "For an option, what it adds"),
    Field("synonyms", "Also called", "Other names, with commas between"),
    Field("allergens", "Allergens", "With commas between, or “none”. If empty, visitors are told to ask"),
)
_FOR_ITEMS = (
    Field("category", "Category", "Hot drinks, Cakes…"),
    Field("description", "Description"),
    Field("picture", "Picture"),
)
_FOR_OPTIONS = (
    Field("group", "Kind of option", "size, milk, extras…"),
    Field("applies_to", "Goes with", "Items or categories, with commas between; all if empty"),
    Field("default", "", "Given unless another is asked for", "flag"),
    Field("required", "", "The kiosk asks for one of this kind", "flag"),
    Field("multiple", "", "Several of this kind can be combined", "flag"),
)


def _key(cells: Row | Form) -> str:
    return "\n".join(cells[column] for column in ("group", "name", "applies_to"))


def _is_item(group: str) -> bool:
    return group.lower() in (ITEM, "items")


class MenuPage(EditorPage):
    def __init__(self, desk: Desk) -> None:
        lines = table("Name", "Kind", "Price", stretch=0, widths=(0, 120, 70))
        adders = [
            button("New item", lambda: self.start_new({"group": ITEM})),
            button("New option", lambda: self.start_new({"group": "extras"})),
        ]
        super().__init__(desk, "Menu", lines, Form((*_FOR_BOTH, *_FOR_ITEMS, *_FOR_OPTIONS)), adders)
        self._rows: dict[str, Row] = {}
        self._picture, self._shown = QLabel(), ""
        self.form.rows.addRow("", self._picture)
        self._chooser = button("Choose a picture…", lambda: self.take_picture(self.choose_picture()))
        self.tools.insertWidget(3, self._chooser)
        self.form.edited.connect(self._fit)
        self.relist()

    def relist(self) -> None:
        def read(rows: list[Row]) -> None:
            self._rows = {_key(row): row for row in rows}
            EditorPage.relist(self)

        self.desk.content.run(lambda: read_menu_rows(self.desk.site_folder), read, topic="menu")

    def listing(self) -> list[tuple[str, Sequence[str]]]:
        def kind(row: Row) -> str:
            return row["category"] if _is_item(row["group"]) else f"option: {row['group']}"

        return [(key, (row["name"], kind(row), row["price"], row["synonyms"])) for key, row in self._rows.items()]

    def cells(self, key: str) -> Mapping[str, str]:
        row = self._rows[key]
        unset = (field.column for field in _FOR_OPTIONS if field.lines == "flag" and not row.flag(field.column))
        return {**row.cells, **dict.fromkeys(unset, "")}

    def save(self) -> None:
        old, key = self._rows.get(self.key or ""), _key(self.form)
        changes = self.form.changes() if old else self.form.cells()
        if self.key and old is None:
            self.desk.complain("Not saved: someone has removed this row from the menu meanwhile.")
            return
        self.desk.edit_site(lambda folder: save_menu_row(folder, old, changes), lambda _: self.saved(key))

    def remove(self, key: str) -> None:
        old = self._rows[key]
        self.desk.edit_site(lambda folder: save_menu_row(folder, old, None), self.saved)

    def place_picture(self, name: str) -> None:
        self.form["picture"] = name

    def _fit(self) -> None:
        item, name = _is_item(self.form["group"]) and not self.form.boxes["group"].hasFocus(), self.form["picture"]
        for field in (*_FOR_ITEMS, *_FOR_OPTIONS):
            self.form.rows.setRowVisible(self.form.boxes[field.column], item == (field in _FOR_ITEMS))
        self._chooser.setVisible(item)
        if name != self._shown:
            self._shown = name
            self.desk.sounds.run(
                lambda: load_picture(self.desk.site_folder, name, QSize(140, 140)) or QImage(),
                lambda image: self._picture.setPixmap(QPixmap.fromImage(image)),
                topic="picture",
            )
