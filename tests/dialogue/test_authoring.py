import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from dialogue.check import check_site
from dialogue.errors import SiteError
from dialogue.money import CURRENCIES
from dialogue.site import load_site
from kiosk import paths

MENU = "group,name,price\n"
ANSWERS = "id,question,answer\n"


def contents(folder):
    menu = load_site(folder).menu
    return [(entry.name, entry.price) for entry in (*menu.items, *menu.options)]


EXPECTED = [("café", Decimal("2.50")), ("large", Decimal("0.30"))]


@pytest.mark.parametrize(
    "text",
    [
        "group,name,price\nitem,café,2.50\nsize,large,0.30\n",
        "\ufeffGroup;Name;Price\r\nItem;café;2,50\r\nSize;large;0,3\r\n",
        'Our menu, spring\n\n PRICE\tname\tGroup\t\n"$2.50"\t café \tITEM\t\n\t\t\t\n+.30\tlarge\tsize\t\n',
        'sep=,\ngroup,name,price\nitem,cafe\u0301,"2,50"\ngroup,name,price\nsize,large,0.30 USD',
    ],
)
def test_csv_as_spreadsheets_save_it(site_folder, text):
    assert contents(site_folder(menu=text)) == EXPECTED


def test_xlsx_with_a_title_and_a_cover_sheet(site_folder):
    folder, book = site_folder(), Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (
        ["Menu"],
        [],
        [None, "Group", "Name", "Price"],
        [None, "item", "café", 2.5],
        [],
        [None, "size", "large", 0.1 + 0.2],
    ):
        sheet.append(row)
    book.save(folder / "Menu.XLSX")
    assert contents(folder) == EXPECTED


@given(st.integers(0, 10**9), st.sampled_from(sorted(CURRENCIES)), st.booleans())
def test_a_price_reads_back_as_it_was_written(cents, code, continental):
    currency = CURRENCIES[code]
    amount = Decimal(cents).scaleb(-currency.decimals)
    written = currency.format(amount)
    assert currency.parse(written.translate(str.maketrans(".,", ",.")) if continental else written) == amount


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"menu": MENU + "item,tea,cheap\n"}, r'menu.csv, row 2: the price "cheap"'),
        ({"menu": MENU + "item,tea,1.250\n"}, "row 2: .* two ways"),
        ({"menu": MENU + "item,tea,2,50\n"}, "row 2: more cells"),
        ({"menu": MENU + "item,tea,£2\n"}, "row 2: .* USD"),
        ({"menu": MENU + "item,tea,1\n\nitem,Tea,2\n"}, "row 4: .* already on row 2"),
        ({"menu": "group,name\nitem,tea\n"}, "no column called price"),
        ({"menu": "group,name,price,applies to\nitem,tea,1\nsize,big,,te\n"}, 'row 3: applies_to names "te"'),
        ({"menu": MENU + "item,tea,1\n" * 5001}, "limit of 5,000 rows"),
        ({"answers": ANSWERS + "a,why,\n"}, "row 2: .* has no answer"),
        ({"answers": ANSWERS + "a,why,One.\na,how,Two.\n"}, "row 3: .* another answer"),
        ({"answers": ANSWERS + 'a,why,"One.\nb,how,Two.\n'}, "row 2: a quotation mark"),
        ({"answers": "id,question,answer,until\na,why,One.,01/02/2030\n"}, "row 2: .* two ways"),
        ({"phrases": ANSWERS + "greting,,Hi\n"}, "row 2: .* did you mean greeting"),
        ({"settings": 'language = "ja"'}, "site.toml: language: .* only English"),
        ({"settings": 'curency = "EUR"'}, "did you mean currency"),
        ({"settings": '[hours]\nmonday = "nine to five"'}, "monday is"),
        ({"settings": "voice = \n"}, "site.toml: .*line 3"),
    ],
)
def test_a_broken_site_names_file_row_and_cause(site_folder, files, message):
    with pytest.raises(SiteError, match=message):
        load_site(site_folder(**files))


def test_check_reports_by_file_and_row(site_folder, tmp_path):
    folder = site_folder(
        answers="id,question,answer,page\na,Where is the hall?,A.,gone.md\nb,where is the hall,B {tim}.,b.md\n"
        "c,how do i book the big hall,C.,../secret.md\nd,how do i book a big hall,D.,\n",
        menu=MENU + "item,pear tart,1\nitem,pair tart,1\nitem,cookie,1\nitem,cocoa,1\n",
    )
    (folder / "b.md").write_text("![map](map.png)")
    problems = list(check_site(load_site(folder), tmp_path))
    expected = [
        "row 2: the page",
        "row 3: b.md shows",
        "row 3: the question",
        "row 3: {tim}",
        "outside the site",
        "row 5: ",
        "menu.csv, row 3: ",
    ]
    assert len(problems) == len(expected)
    assert all(part in problem for part, problem in zip(expected, problems, strict=True))


def test_the_demo_site_is_complete_and_clean():
    site = load_site(paths.DEMO_SITE)
    assert sum(bool(answer.page) for answer in site.answers) >= 80
    assert len(site.menu.items) >= 30
    assert list(check_site(site, paths.cache())) == []


def test_init_then_check_then_ask(kiosk, tmp_path):
    folder = tmp_path / "new"
    assert kiosk("init", folder, "--name", 'The "Hub"').returncode == 0
    assert kiosk("check", "--site", folder).returncode == 0
    done = kiosk("ask", "--site", folder, "--json", stdin="a big tea\nwhich way is the toilet\n\nwho are you\n")
    tea, loo, who = map(json.loads, done.stdout.splitlines())
    assert tea["order"] == loo["basket"] == [{"item": "tea", "quantity": 1, "options": {"size": "large"}}]
    assert (loo["answer"], loo["order"], who["basket"]) == ("toilets", [], [])
    assert 'The "Hub"' in who["reply"]
    again = kiosk("init", folder)
    assert (again.returncode, again.stderr.count("\n")) == (1, 1)
