import os
import subprocess
import sys

import pytest

from leadscrawl import api
from leadscrawl.config.output_files import output_file
from leadscrawl.errors import InputError
from tests.command_line import leadscrawl
from tests.reports.records import product

PROJECT = """
site_list = "sites.csv"
store = "store.db"
[compare]
catalogue = "mine.csv"
rates_file = "rates.csv"
[analysis]
plugins = ["own.py:Own"]
"""
FILES = {
    "leadscrawl.toml": PROJECT,
    "sites.csv": "a.example\n",
    "mine.csv": "name,price,currency\nBoot,99,EUR\n",
    "rates.csv": "from,to,rate\nEUR,GBP,0.8\n",
    "own.py": "",
}


@pytest.fixture
def folder(store, tmp_path, monkeypatch):
    store.put(product("p", "靴 Boot", {1: "10"}))
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", [*FILES, "store.db", "store.db-wal"])
def test_no_file_of_the_project_is_overwritten(folder, name, tmp_path_factory, monkeypatch):
    link = tmp_path_factory.mktemp("elsewhere") / "link"
    link.symlink_to(folder / name)
    for place, target in ((folder, name), (link.parent, folder / name), (link.parent, link)):
        monkeypatch.chdir(place)
        ran = leadscrawl("export", "offers", "--store", folder / "store.db", "-fcsv", "-o", target)
        assert "would be lost" in ran.err
    assert {name: (folder / name).read_text() for name in FILES} == FILES


def test_an_input_of_the_same_command_is_not_overwritten(folder):
    (folder / "other.csv").write_text(FILES["mine.csv"])
    for target in ("other.csv", "mine.csv"):
        ran = leadscrawl("report", "compare", "--catalogue", "other.csv", "-o", target)
        assert "would be lost" in ran.err
    with pytest.raises(InputError, match="read by this command"):
        output_file("other.csv", inputs=["./other.csv"]).__enter__()


def test_python_does_not_overwrite_the_files_of_a_project_of_any_name(folder):
    (folder / "leadscrawl.toml").rename(folder / "shoes.toml")
    with api.connect(project="shoes.toml") as project:
        for result in (project.report("prices"), project.sql("select 1")):
            with pytest.raises(InputError, match=r"compare\.catalogue"):
                api.save(result, "mine.csv")
            with pytest.raises(InputError, match="a project file"):
                api.save(result, "shoes.toml", "csv")


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_file_keeps_its_mode(folder, mode):
    (path := folder / "out.csv").write_text("old")
    path.chmod(mode)
    assert leadscrawl("export", "offers", "-o", path).code == 0
    assert (path.stat().st_mode & 0o777, "Boot" in path.read_text()) == (mode, True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("report prices > /dev/full", "No space left"),
        ("export offers -f xlsx > /dev/full", "No space left"),
        ("export offers >&-", "it is closed"),
        ("report prices", ""),
    ],
)
def test_a_full_closed_or_narrow_output_gives_no_traceback(folder, words, told):
    ran = subprocess.run(
        f"{sys.executable} -m leadscrawl {words}",
        shell=True,
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    assert (ran.returncode, len(ran.stderr.splitlines())) == ((1, 1) if told else (0, 0))
    assert told in ran.stderr if told else "Boot" in ran.stdout
