"""The peers' dialogue: spot the menu's names in the text, and read them back."""

import csv
import re
import tomllib

SPELLINGS = {"8": "eight", "12": "twelve", "16": "sixteen", "20": "twenty", "oz": "ounce", "ounces": "ounce"}
SPELLINGS |= {"shots": "shot", "ice": "iced", "soymilk": "soy milk"}
OPENERS = ("can i get", "can i have", "may i have", "i want", "i'd like", "get me", "give me")


class Menu:
    def __init__(self, site):
        self.groups = {}
        with (site / "menu.csv").open(newline="", encoding="utf-8") as file:
            for row in csv.DictReader(file):
                self.groups.setdefault(row["group"], []).append(row["name"])
        settings = tomllib.loads((site / "site.toml").read_text(encoding="utf-8"))
        self.openers = [*OPENERS, *settings.get("order_openers", [])]
        self.names = [(name, group) for group, names in self.groups.items() for name in names]

    def order(self, text):
        """Longest names first, one for each group."""
        words = (SPELLINGS.get(word, word) for word in re.findall(r"\d+|[a-z']+", text.lower()))
        rest, found = f" {' '.join(words)} ", {}
        for name, group in sorted(self.names, key=lambda entry: -len(entry[0])):
            if group not in found and f" {name} " in rest:
                found[group], rest = name, rest.replace(f" {name} ", " | ", 1)
        return [{"item": found.pop("item"), "quantity": 1, "options": found}] if "item" in found else []


def read_back(order):
    if not order:
        return "Sorry, I did not get that."
    return ", ".join([f"One {order[0]['item']}", *order[0]["options"].values()]) + ". Anything else?"
