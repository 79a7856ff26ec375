"""The menu: items, and the options that fit them."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path

from dialogue.english.text import normalise
from dialogue.money import Currency
from dialogue.tables import Row, read_table

MOST_ROWS = 5_000
MOST_GROUPS = 60


@dataclass(frozen=True)
class Entry:
    name: str
    price: Decimal | None  # None where the cell is blank
    synonyms: tuple[str, ...]
    allergens: tuple[str, ...] | None  # None means "ask the staff"; empty means that the menu declares none
    row: int


@dataclass(frozen=True)
class Item(Entry):
    category: str = ""
    description: str = ""
    picture: str = ""  # relative to the site folder


@dataclass(frozen=True)
class Option(Entry):
    group: str = ""
    applies_to: frozenset[str] = frozenset()  # normalised names of items or categories; empty for all
    default: bool = False


@dataclass(frozen=True)
class Group:
    name: str
    options: tuple[Option, ...]
    required: bool
    multiple: bool  # its options combine, as extras do


@dataclass(frozen=True)
class Menu:
    items: tuple[Item, ...] = ()
    groups: tuple[Group, ...] = ()
    path: Path | None = None

    @cached_property
    def options(self) -> tuple[Option, ...]:
        return tuple(option for group in self.groups for option in group.options)

    @cached_property
    def categories(self) -> dict[str, list[Item]]:
        categories: dict[str, list[Item]] = {}
        for item in self.items:
            categories.setdefault(item.category, []).append(item)
        return categories

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(entry.name for entry in (*self.items, *self.options))

    @cached_property
    def allergens(self) -> tuple[str, ...]:
        return tuple(sorted({name for entry in (*self.items, *self.options) for name in entry.allergens or ()}))

    def groups_for(self, item: Item) -> list[Group]:
        """Each group that has an option for this item, with only those options."""
        narrowed = (
            Group(group.name, tuple(o for o in group.options if fits(o, item)), group.required, group.multiple)
            for group in self.groups
        )
        return [group for group in narrowed if group.options]


def fits(option: Option, item: Item) -> bool:
    return not option.applies_to or not option.applies_to.isdisjoint(map(normalise, (item.name, item.category)))


def load_menu(path: Path, currency: Currency) -> Menu:
    items: list[Item] = []
    grouped: dict[str, list[Row]] = {}
    seen: dict[tuple[str, str, str], int] = {}
    for row in read_table(path, ("group", "name", "price"), MOST_ROWS):
        group, spoken = normalise(row.required("group")), normalise(row.required("name"))
        if not spoken:
            raise row.error(f'the name "{row["name"]}" has no word that could be said')
        first = seen.setdefault((group, spoken, row["applies_to"].lower()), row.number)
        if first != row.number:
            raise row.error(f'"{row["name"]}" is already on row {first}')
        if group in ("item", "items"):
            items.append(_item(row, currency, items))
        else:
            grouped.setdefault(group, []).append(row)
        if len(grouped) > MOST_GROUPS:
            raise row.error(f"more than the limit of {MOST_GROUPS} option groups")
    if grouped and not items:
        raise next(iter(grouped.values()))[0].error('no row has the group "item", so nothing could be ordered')
    targets = {normalise(name) for item in items for name in (item.name, item.category)}
    return Menu(tuple(items), tuple(_group(rows, currency, targets) for rows in grouped.values()), path)


def _item(row: Row, currency: Currency, earlier: list[Item]) -> Item:
    price = _price(row, currency)
    if price is not None and price < 0:
        raise row.error(f"the price {row['price']} is below zero")
    category = next((i.category for i in earlier if i.category.lower() == row["category"].lower()), row["category"])
    return Item(*_entry(row, price), category, row["description"], row["picture"])


def _group(rows: list[Row], currency: Currency, targets: set[str]) -> Group:
    name = rows[0]["group"]
    options = []
    for row in rows:
        if unknown := [target for target in row.listed("applies_to") if normalise(target) not in targets]:
            raise row.error(f'applies_to names "{unknown[0]}", which is neither an item nor a category')
        applies_to = frozenset(map(normalise, row.listed("applies_to")))
        options.append(Option(*_entry(row, _price(row, currency)), name, applies_to, row.flag("default")))
    required, multiple = (max(row.flag(column) for row in rows) for column in ("required", "multiple"))
    return Group(name, tuple(options), required, multiple)


def _entry(row: Row, price: Decimal | None) -> tuple[str, Decimal | None, tuple[str, ...], tuple[str, ...] | None, int]:
    return row["name"], price, row.listed("synonyms"), _allergens(row), row.number


def _price(row: Row, currency: Currency) -> Decimal | None:
    try:
        return currency.parse(row["price"]) if row["price"] else None
    except ValueError as error:
        raise row.error(str(error)) from None


def _allergens(row: Row) -> tuple[str, ...] | None:
    listed = tuple(allergen.lower() for allergen in row.listed("allergens"))
    if not any(map(normalise, listed)):
        return None
    return () if listed == ("none",) else listed
