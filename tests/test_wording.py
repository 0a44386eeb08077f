"""The command line names flags, and Python names keys."""

import ast
import logging
import pickle
import re
from pathlib import Path

import pytest

import waveloom
from waveloom import _wording
from waveloom._cli.options import PANELS
from waveloom._wording import with_keys


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Use a smaller -n, or another --size.", "Use a smaller `n`, or another `size`."),
        ("Use --model adjacent and --symmetry 1.", 'Use `model="adjacent"` and `symmetry=1`.'),
        ("Try --no-periodic (or --periodic-input).", "Try `periodic=False` (or `periodic_input=True`)."),
        ("--rarity 0.5 or --size 8x8 did better.", '`rarity=0.5` or `size="8x8"` did better.'),
        ("Use a smaller --count or --size, or put {seed} in the name.", "Use a smaller `size`."),
        ("my -n map.png: it's small. The tiles' --size is 2.", "my -n map.png: it's small. The tiles' `size` is 2."),
    ],
)
def test_flags_become_keys(written, shown):
    assert with_keys(written) == shown


@pytest.mark.parametrize(
    "text",
    ["No tile 'a --size b'.", """No tile "it's -n x".""", "See a/--size or --size.png or --seed/a.", "Not --sized."],
)
def test_a_user_s_text_is_left_alone(text):
    assert with_keys(text) == text


def test_every_key_s_flag_is_known():
    kinds = {key.replace("_", "-"): flag.kind for flags in PANELS.values() for key, flag in flags.items()}
    assert set(_wording.SWITCHES) == {name for name, kind in kinds.items() if kind is bool}
    assert {*_wording.SWITCHES, *_wording.VALUED, "n"} == {*kinds, "region", "workers", "scheduler"}


def test_no_message_of_the_library_keeps_a_flag():
    root = Path(waveloom.__file__).parent
    only_for_commands = [*root.glob("_cli/*"), root / "_studio/serve.py", root / "_recipe/examples.py"]
    only_for_commands += [*root.glob("_compiler/*"), *root.glob("_kits/**/*"), root / "_solve/library.py"]
    flag, texts = re.compile(r"(?<![^\s(])(--[a-z]{3}|-[no]\b)"), []
    for path in set(root.rglob("*.py")) - {*only_for_commands, root / "_wording.py"}:
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts += [str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    written = list(filter(flag.search, texts))
    assert len(written) > 40
    assert [text for text in written if flag.search(with_keys(f"It failed. {text}"))] == []


def test_an_error_in_each_place(room, cli, write):
    write("my -n.toml", 'source = "room.txt"\nhole = "?"')
    with pytest.raises(waveloom.BadInput, match=r"Give one with `drawn`\.$"):
        waveloom.generate("my -n.toml")
    assert "Give one with --drawn." in cli("generate room.txt --hole x").err


def test_a_failure_in_each_place(cli):
    with pytest.raises(waveloom.GaveUp, match="a longer `timeout`") as failure:
        waveloom.generate("dungeon", size=(200, 200), timeout=1e-6)
    assert str(pickle.loads(pickle.dumps(failure.value))) == str(failure.value)
    ended = cli("generate dungeon --size 200x200 --timeout 1e-6 --json")
    assert "a longer --timeout" in ended.err
    assert "a longer --timeout" in ended.records[0]["message"]


def test_a_warning_in_each_place(cli, caplog, capsys):
    cli("examples")
    logging.getLogger("waveloom").warning("%s has levels. Take --level all.", Path("my -n map"))
    assert caplog.messages == ['my -n map has levels. Take `level="all"`.']
    assert capsys.readouterr().err == "my -n map has levels. Take --level all.\n"


def test_constraints_are_counted_as_in_clashes():
    with pytest.raises(waveloom.BadInput, match=r"^constraint 2: "):
        waveloom.generate("islands", constraints=[{"kind": "forbid", "tiles": "~"}, {"kind": "count", "min": "x"}])
