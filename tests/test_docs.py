"""The manual's examples run, and its reference is complete.

A fenced block with `title="name"` is saved as that file. `python` blocks are run, and so are the `waveloom` lines of
`sh` blocks. Any other block is only shown.
"""

import re
import runpy
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest
import typer

import waveloom
from waveloom._cli import app, main
from waveloom._constraints.preferences import Preference
from waveloom._constraints.spec import KINDS
from waveloom._model import limits
from waveloom._recipe.schema import Recipe, TileEntry

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
REFERENCE = (ROOT / "docs/reference.md").read_text("utf-8")
BLOCK = re.compile(r"^```(\w*)([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, write, monkeypatch):
    names = {"__name__": "__main__"}
    for language, info, body in BLOCK.findall(page.read_text("utf-8")):
        if title := re.search(r'title="(.+?)"', info):
            write(title[1], body)
        elif language == "python":
            exec(compile(body, page.name, "exec"), names)
        elif language == "sh":
            for line in re.findall(r"^waveloom .*", body.replace("\\\n", ""), re.MULTILINE):
                monkeypatch.setattr(sys, "argv", shlex.split(line, comments=True))
                with pytest.raises(SystemExit) as ended:
                    main()
                assert ended.value.code == 0, line


def test_the_tutorial_s_game_can_be_won(write, monkeypatch, capsys):
    for _, info, body in BLOCK.findall((ROOT / "docs/tutorial.md").read_text("utf-8")):
        if title := re.search(r'title="(.+?)"', info):
            write(title[1], body)

    def best_keys(_):
        level = np.array([list(row) for row in capsys.readouterr().out.split()])
        routes = {tuple(np.argwhere(level == "@")[0]): ""}
        for y, x in (seen := list(routes)):
            for key, step in zip("wasd", [(y - 1, x), (y, x - 1), (y + 1, x), (y, x + 1)], strict=True):
                if level[step] != "#" and step not in routes:
                    routes[step] = routes[y, x] + key
                    seen.append(step)
        keys = routes[tuple(np.argwhere(level == ">")[0])]
        assert len(keys) >= 40
        return keys

    monkeypatch.setattr("builtins.input", best_keys)
    monkeypatch.setattr("secrets.randbelow", lambda _: 7)
    runpy.run_path("play.py")
    assert "found the way" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", BLOCK.sub("", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_names_every_key_flag_and_public_name():
    tables = [Recipe, TileEntry, Preference, *KINDS.values()]
    keys = [field.alias or name for table in tables for name, field in table.model_fields.items()]
    commands = typer.main.get_command(app).commands
    flags = [flag for command in commands.values() for one in command.params for flag in one.opts if flag[0] == "-"]
    words = [*keys, *KINDS, *flags, *(f"waveloom {name}" for name in commands), *waveloom.__all__]
    assert [word for word in words if not re.search(f"`{word}[`( ]", REFERENCE)] == []


def test_the_reference_states_the_limits():
    table = REFERENCE.partition("## Limits")[2]
    for name, limit in vars(limits).items():
        if name.startswith("MAX_"):
            assert (f"| {limit >> 20} MiB" if name.endswith("BYTES") else f"| {limit:,} ") in table, name
