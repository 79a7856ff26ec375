"""Order lines, their prices, and what requests do to them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from dialogue.english import vocabulary, wording
from dialogue.english.text import normalise, singular
from dialogue.menu import Group, Item, Menu, Option, fits
from dialogue.requests import Request, Wish
from dialogue.turn import OrderLine


@dataclass(frozen=True)
class Line:
    """It holds the menu's rows as they were, so an edit of the menu never changes a price that was read back."""

    item: Item
    quantity: int = 1
    spoken: tuple[Option, ...] = ()  # one that stands twice is wanted twice
    defaults: tuple[Option, ...] = ()
    without: tuple[str, ...] = ()
    open_groups: tuple[str, ...] = ()  # named with no option: "with syrup"
    talker: int = 0

    @property
    def options(self) -> tuple[Option, ...]:
        return self.spoken + self.defaults

    @property
    def price(self) -> Decimal | None:
        if self.item.price is None:
            return None
        return max(self.item.price + sum(option.price or 0 for option in self.options), Decimal(0)) * self.quantity

    def describe(self) -> str:
        return wording.describe_line(self.quantity, self.item.name, self.options, self.without)

    def as_asked(self) -> OrderLine:
        return OrderLine(self.item.name, self.quantity, _by_group(self.spoken), None, self.without)

    def as_ordered(self) -> OrderLine:
        return OrderLine(self.item.name, self.quantity, _by_group(self.options), self.price, self.without)

    def missing(self, menu: Menu) -> list[Group]:
        chosen = {option.group for option in self.options}
        needed = (group for group in menu.groups_for(self.item) if group.required or group.name in self.open_groups)
        return [group for group in needed if group.name not in chosen]


Lines = tuple[Line, ...]


@dataclass(frozen=True)
class Edit:
    """What one sentence would do to a basket."""

    before: Lines
    lines: Lines
    touched: tuple[int, ...] = ()  # the lines that were added or changed; the last is in focus
    removed: Lines = ()
    misfits: tuple[tuple[str, str], ...] = ()  # option, item
    absent: bool = False  # it spoke of a line that is not there
    unsettled: tuple[Request, ...] = ()  # these name a family of items
    conflicted: bool = False  # it gave one group two values, with no word of correction

    @property
    def touched_lines(self) -> Lines:
        return tuple(self.lines[index] for index in sorted(self.touched))


def total(lines: Sequence[Line]) -> Decimal | None:
    prices = [line.price for line in lines if line.price is not None]
    return sum(prices, Decimal(0)) if len(prices) == len(lines) else None


def describe(lines: Sequence[Line]) -> str:
    return wording.all_of_long([line.describe() for line in lines])


def _by_group(options: Iterable[Option]) -> dict[str, str]:
    grouped: dict[str, list[str]] = {}
    for option in options:
        grouped.setdefault(option.group, []).append(option.name)
    return {group: ", ".join(names) for group, names in grouped.items()}


@dataclass(frozen=True)
class Editor:
    """Applies one talker's requests."""

    menu: Menu
    talker: int = 0
    focus: int | None = None  # the line that "it" means
    keep_first: bool = False  # of two values for one group

    def apply(self, lines: Lines, requests: Iterable[Request]) -> Edit:
        edit = Edit(lines, lines)
        for request in requests:
            items = self._narrowed(request)
            if len(items) > 1:
                edit = replace(edit, unsettled=(*edit.unsettled, replace(request, items=items)))
            elif request.verb == "add":
                edit = self._add(edit, replace(request, items=items))
            elif request.verb == "remove":
                edit = self._remove(edit, request)
            else:
                edit = self._change(edit, replace(request, items=items))
        return edit

    @staticmethod
    def _narrowed(request: Request) -> tuple[Item, ...]:
        wanted = [wish.options for wish in request.wishes if wish.options]
        fitting = tuple(i for i in request.items if all(any(fits(o, i) for o in options) for options in wanted))
        return fitting or request.items

    def _add(self, edit: Edit, request: Request) -> Edit:
        if request.target and self._find(edit, request):  # "a mocha instead of the latte"
            return self._change(edit, request)
        if request.items:
            line = Line(request.items[0])
        elif found := self._find(edit, request):  # "another one"
            line = edit.lines[found[0]]
        else:
            return replace(edit, absent=True)
        if request.quantity == 0:
            return edit
        line = replace(line, quantity=request.quantity or 1, talker=self.talker)
        edit = replace(edit, lines=(*edit.lines, line))
        return self._dress(edit, len(edit.lines) - 1, request.wishes)

    def _change(self, edit: Edit, request: Request) -> Edit:
        found = self._find(edit, request)
        if not found:
            starts_order = request.items and not request.target
            return self._add(edit, request) if starts_order else replace(edit, absent=True)
        if request.quantity == 0:
            return self._remove(edit, replace(request, quantity=None))
        wanted = [option for wish in request.wishes for option in wish.options]
        suited = [index for index in found if not wanted or any(fits(o, edit.lines[index].item) for o in wanted)]
        for index in sorted(suited, reverse=True) if request.every and suited else found[:1]:
            line = edit.lines[index]
            if request.share and request.share < line.quantity:
                rest = replace(line, quantity=line.quantity - request.share)
                line = replace(line, quantity=request.share)
                edit = _splice(edit, index, (line, rest))
            if request.items:
                item = request.items[0]
                line = replace(line, item=item, spoken=tuple(option for option in line.spoken if fits(option, item)))
                line = replace(line, without=tuple(name for name in line.without if self._could_have(item, name)))
            edit = _splice(edit, index, (replace(line, quantity=request.quantity or line.quantity),))
            edit = self._dress(edit, index, request.wishes)
            if request.share and index + 1 in edit.touched:  # "one large and one small"
                edit = _touch(edit, index + 1)
        return edit

    def _could_have(self, item: Item, name: str) -> bool:
        groups = self.menu.groups_for(item)
        return any(name == group.name or name in (option.name for option in group.options) for group in groups)

    def _remove(self, edit: Edit, request: Request) -> Edit:
        found = self._find(edit, request)
        if not found:
            # "Take off the cheese", where cheese is also an item.
            names = {item.name for item in request.target}
            options = tuple(option for line in edit.lines for option in line.options if option.name in names)
            wish = Wish(options, mode="without")
            return self._change(edit, Request("change", wishes=(wish,))) if options else replace(edit, absent=True)
        for index in sorted(found if request.every else found[:1], reverse=True):
            line = edit.lines[index]
            gone = min(request.quantity or line.quantity, line.quantity)
            left = (replace(line, quantity=line.quantity - gone),) if gone < line.quantity else ()
            edit = replace(_splice(edit, index, left), removed=(*edit.removed, replace(line, quantity=gone)))
            edit = replace(edit, touched=tuple(other for other in edit.touched if other != index or not left))
        return edit

    def _find(self, edit: Edit, request: Request) -> list[int]:
        """The lines that a request may mean, likeliest first."""
        if request.line is not None:
            return [request.line] if request.line < len(edit.lines) else []
        names = {item.name for item in request.target}
        focus = edit.touched[-1] if edit.touched else self.focus
        wanted = [option for wish in request.wishes for option in wish.options]
        unwanted = {o.name for wish in request.wishes if wish.mode in ("without", "no") for o in wish.options}

        def described(line: Line) -> bool:
            has = {option.name for option in line.options}
            return all(has & {o.name for o in wish.options} for wish in request.target_wishes if wish.options)

        def likelihood(index: int) -> tuple[bool | int, ...]:
            line = edit.lines[index]
            suits = not wanted or any(fits(option, line.item) for option in wanted)
            carries = any(option.name in unwanted for option in line.options)
            return line.talker == self.talker, suits, carries, index == focus, index

        named = [i for i, line in enumerate(edit.lines) if (not names or line.item.name in names) and described(line)]
        return sorted(named, key=likelihood, reverse=True)

    def _dress(self, edit: Edit, index: int, wishes: Sequence[Wish]) -> Edit:
        line = edit.lines[index]
        groups = {group.name: group for group in self.menu.groups_for(line.item)}
        given: set[str] = set()
        for wish in wishes:
            fitting = [option for option in wish.options if option.group in groups and fits(option, line.item)]
            option = min(fitting, key=lambda option: option.group in given, default=None)
            group = groups.get(option.group if option else wish.group)
            if not group:
                name = wish.options[0].name if wish.options else wish.group
                if wish.mode != "dropped":
                    edit = replace(edit, misfits=(*edit.misfits, (name, line.item.name)))
            elif _is_negative(wish, option, group, line):
                line = _leave_out(line, option, group, noted=wish.mode != "dropped")
                given.discard(group.name)
            elif not option:
                line = replace(line, open_groups=(*line.open_groups, group.name))
            else:
                clash = wish.mode == "with" and group.name in given and not group.multiple and option not in line.spoken
                edit = replace(edit, conflicted=edit.conflicted or clash)
                if not (clash and self.keep_first):
                    line = _put_in(line, option, group, wish.count)
                given.add(group.name)
        return _splice(edit, index, (_with_defaults(line, groups.values()),))


def _means_group(option: Option | None, group: Group) -> bool:
    return not option or singular(normalise(option.name)) == singular(normalise(group.name))


def _is_negative(wish: Wish, option: Option | None, group: Group, line: Line) -> bool:
    if wish.mode != "no":
        return wish.mode in ("without", "dropped")
    if _means_group(option, group) or group.multiple:
        return True
    if group.required or group.name.lower() in vocabulary.SIZE_GROUPS:
        return False
    return all(other.group != group.name or other == option for other in line.options)


def _leave_out(line: Line, option: Option | None, group: Group, noted: bool) -> Line:
    name = option.name if option else group.name
    whole_group = _means_group(option, group)
    spoken = tuple(o for o in line.spoken if o.group != group.name or not (whole_group or o.name == name))
    # Taking back a paid extra needs no note for the kitchen.
    taken_back = len(spoken) < len(line.spoken) and not whole_group and not (option and option.default)
    without = line.without if taken_back or not noted or name in line.without else (*line.without, name)
    open_groups = tuple(other for other in line.open_groups if other != group.name)
    return replace(line, spoken=spoken, without=without, open_groups=open_groups)


def _put_in(line: Line, option: Option, group: Group, count: int) -> Line:
    kept = tuple(o for o in line.spoken if o.group != group.name or (group.multiple and o.name != option.name))
    gone = {group.name, option.name, *(o.name for o in group.options if line.without and _means_group(o, group))}
    without = tuple(name for name in line.without if name not in gone)
    return replace(line, spoken=kept + (option,) * count, without=without)


def _with_defaults(line: Line, groups: Iterable[Group]) -> Line:
    kept = {(option.group, option.name): option for option in line.defaults}
    spoken, defaults = [], []
    for group in groups:
        chosen = [option for option in line.spoken if option.group == group.name]
        spoken += sorted(chosen, key=lambda option: option.row)
        refused = any(o.name in line.without and _means_group(o, group) for o in group.options)
        if not (refused or group.name in (*line.without, *line.open_groups)) and (group.multiple or not chosen):
            taken = {*line.without, *(option.name for option in chosen)}
            usual = [kept.get((o.group, o.name), o) for o in group.options if o.default and o.name not in taken]
            defaults += usual if group.multiple else usual[:1]
    spoken += [option for option in line.spoken if option not in spoken]
    open_groups = tuple(name for name in line.open_groups if all(option.group != name for option in spoken))
    return replace(line, spoken=tuple(spoken), defaults=tuple(defaults), open_groups=open_groups)


def _splice(edit: Edit, index: int, lines: Lines) -> Edit:
    """Put `lines` in the place of one line."""
    moved = [other + (len(lines) - 1) * (other > index) for other in edit.touched if other != index]
    touched = (*moved, *range(index, index + len(lines)))
    return replace(edit, lines=edit.lines[:index] + lines + edit.lines[index + 1 :], touched=touched)


def _touch(edit: Edit, index: int) -> Edit:
    return replace(edit, touched=(*(other for other in edit.touched if other != index), index))
