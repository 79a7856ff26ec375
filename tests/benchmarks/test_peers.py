from benchmarks.peers.latency import report_delays
from benchmarks.peers.menu import Menu


def test_the_peers_spot_the_longest_name_of_each_group(tmp_path):
    (tmp_path / "site.toml").write_text('name = "Test"')
    rows = ["group,name", "item,mocha", "item,iced mocha", "size,twelve ounce", "milk,milk", "milk,soy milk"]
    (tmp_path / "menu.csv").write_text("\n".join(rows))
    [line] = Menu(tmp_path).order("A 12-oz ice mocha, with soy milk.")
    assert line == {"item": "iced mocha", "quantity": 1, "options": {"size": "twelve ounce", "milk": "soy milk"}}
    assert Menu(tmp_path).order("Soy milk, please.") == []


def test_an_interruption_counts_as_a_failure_and_not_as_a_quick_reply(capsys):
    report_delays("live", [-900, 100, 300, 20_000, 200])
    assert capsys.readouterr().out == "live.p50_ms 300.000\nlive.p90_ms 8000.000\nlive.interrupted 20.000\n"
