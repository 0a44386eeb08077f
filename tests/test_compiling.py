"""How the kernel is compiled and cached."""

from pathlib import Path

from waveloom._kernel.jit import source_digest

MANY_MODELS = """
import waveloom
for name in "village", "dungeon", "building":
    waveloom.generate(name, seed=1)
"""


def test_compiling_happens_once_for_all_models_and_says_so(in_own_cache):
    assert in_own_cache.first.stderr.count("Compiling") == 1
    assert "Compiling" not in in_own_cache("-c", MANY_MODELS).stderr


def test_no_array_is_indexed_out_of_bounds(in_own_cache):
    files = [str(Path(__file__).with_name(f"test_{name}.py")) for name in ["solver", "constraints"]]
    assert "passed" in in_own_cache("-m", "pytest", "-p", "no:cacheprovider", "-k", "not processor", *files).stdout


def test_an_edit_to_any_kernel_file_changes_the_cache_name(tmp_path):
    (tmp_path / "filters").mkdir()
    digests = {source_digest(tmp_path)}
    for name, text in [("a.py", "1"), ("filters/b.py", "1"), ("filters/b.py", "2")]:
        (tmp_path / name).write_text(text)
        digests.add(source_digest(tmp_path))
    assert len(digests) == 4
