import json

from kiosk.learning.lessons import Lesson, Lessons, save_lessons
from kiosk.settings import save_settings


def test_it_knows_the_questions_that_retraining_has_learnt(kiosk, tmp_path):
    (site := tmp_path / "site").mkdir()
    (site / "site.toml").write_text('name = "Test"\nsentence_encoder = "none"\n')
    (site / "answers.csv").write_text("id,question,answer\nloo,Where are the toilets?,By the door.\n")
    (models := tmp_path / "data/models/current").mkdir(parents=True)
    save_lessons(Lessons(questions=(Lesson("i must spend a penny", 0, "loo"),)), models)

    def answer(*options):
        return json.loads(kiosk("ask", "--site", site, "--json", *options, stdin="I must spend a penny\n").stdout)

    assert answer()["answer"] is None
    assert answer("--data", tmp_path / "data")["answer"] == "loo"


def test_commands_use_the_saved_site_unless_another_is_given(kiosk, tmp_path):
    for name in ("saved", "given"):
        (site := tmp_path / name).mkdir()
        (site / "site.toml").write_text(f'name = "{name}"\nsentence_encoder = "none"\n')
        (site / "answers.csv").write_text(f"id,question,answer\nloo,Where are the toilets?,By the {name} door.\n")
    save_settings(data := tmp_path / "data", site=tmp_path / "saved")
    assert kiosk("ask", "--data", data, stdin="where are the toilets\n").stdout == "By the saved door.\n"
    assert kiosk("check", "--data", data).stdout.startswith("saved:")
    assert kiosk("check", "--data", data, "--site", site).stdout.startswith("given:")
