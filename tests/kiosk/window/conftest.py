import pytest

from benchmarks.finger import settle
from benchmarks.rehearsal import Rehearsal
from dialogue.site import load_site
from kiosk.settings import KioskSettings
from kiosk.window.visitor import VisitorWindow

SETTINGS = """\
name = "Town Hall"
currency = "GBP"
sentence_encoder = "none"
"""
ANSWERS = """\
id,question,answer,topic,page,link,until
toilets,Where are the toilets?,Past the lifts.,Finding your way,toilets.md,,
lifts,Where is the lift?,Behind you.,Finding your way,,,
fair,When is the summer fair?,In June.,Finding your way,,,2001-06-30
bins,When are the bins collected?,On Mondays.,Services,,https://example.org/bins,
"""
MENU = """\
group,name,price,category,allergens,applies_to,required,default,multiple
item,latte,3.00,Drinks,milk,,,,
item,tea,2.00,Drinks,none,,,,
item,fish & chips,8.50,Food,,,,,
size,small,0,,none,Drinks,yes,,
size,large,0.50,,none,Drinks,yes,,
extras,hazelnut syrup,0.40,,nuts,latte,,,yes
extras,cinnamon,0.10,,none,latte,,,yes
sides,mushy peas,0.50,,none,Food,,yes,yes
sides,vinegar,0,,none,Food,,yes,yes
"""


@pytest.fixture
def folder(tmp_path):
    files = {"site.toml": SETTINGS, "answers.csv": ANSWERS, "menu.csv": MENU, "toilets.md": "# Toilets\n\nGround floor"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.fixture
def engine(folder):
    return Rehearsal(load_site(folder), folder / "cache")


@pytest.fixture
def size():
    return 960, 540


@pytest.fixture
def window(qtbot, engine, size):
    window = VisitorWindow(engine, KioskSettings())
    qtbot.addWidget(window)
    window.resize(*size)
    window.show()
    settle()
    return window
