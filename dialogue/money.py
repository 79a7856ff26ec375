"""Currencies, and prices as staff write them."""

import re
from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True)
class Currency:
    code: str
    symbol: str
    decimals: int = 2

    def format(self, amount: Decimal) -> str:
        return f"{'-' * (amount < 0)}{self.symbol}{abs(amount):,.{self.decimals}f}"

    def parse(self, written: str) -> Decimal:
        """Read "3.50", "3,50", "$3.50" or "1.200,50". Raises ValueError where the amount is unclear."""
        signs = f"{self.code}|{re.escape(self.symbol.strip())}"
        bare = re.sub(rf"{signs}|[\s'+]", "", written, flags=re.IGNORECASE).replace("\u2212", "-")
        match = re.fullmatch(r"(-?)(\d{0,9}|[1-9]\d{0,2}([.,])\d{3}(?:\3\d{3})?)(?:(?!\3)[.,](\d\d?)0*)?", bare)
        if not match or not (match[2] or match[4]):
            raise ValueError(f'the price "{written}" is not an amount of {self.code} (the currency in site.toml)')
        if self.decimals and re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", bare):
            raise ValueError(f'the price "{written}" could be read two ways; write it with two decimals')
        whole = match[2]
        if not self.decimals and re.fullmatch(r"-?\d{1,3}[.,]\d{3}", bare):
            return Decimal(re.sub("[.,]", "", bare))
        amount = Decimal(f"{match[1]}{re.sub('[.,]', '', whole) or 0}.{match[4] or 0}")
        rounded = round(amount, self.decimals)
        if rounded != amount:
            raise ValueError(f'the price "{written}" has decimals, and {self.code} has none')
        return rounded


CURRENCIES = {
    currency.code: currency
    for currency in (
        *(Currency(code, "$") for code in ("USD", "AUD", "CAD", "HKD", "NZD", "SGD")),
        *(Currency(code, "kr ") for code in ("DKK", "NOK", "SEK")),
        Currency("CHF", "CHF "),
        Currency("EUR", "€"),
        Currency("GBP", "£"),
        Currency("INR", "₹"),
        Currency("JPY", "¥", 0),
        Currency("KRW", "₩", 0),
        Currency("PHP", "₱"),
        Currency("ZAR", "R"),
    )
}
