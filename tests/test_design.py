"""The rules of the design that no other tool checks."""

import re
import subprocess
import sys
from pathlib import Path

from manual import PAGES

import poise

ROOT = Path(__file__).parents[1]
SOURCES = {
    path.relative_to(ROOT / "src/poise").as_posix(): path.read_text(encoding="utf-8")
    for path in (ROOT / "src/poise").rglob("*.*")
    if path.suffix in (".py", ".js", ".html")
}


def having(pattern):
    return {name for name, text in SOURCES.items() if re.search(pattern, text)}


def test_a_learners_name_is_only_in_its_own_file_and_the_studies():
    for name in poise.catalogue()["learners"]:
        homes = {home for home in having(f"[\"']{name}[\"']") if not home.startswith("experiments")}
        assert len(homes - {"api/registry.py"}) == 1, name


def test_no_layer_asks_what_class_a_task_is():
    assert not having(r"isinstance\(.*\b(Maze|MDP|Tabulated|Stepped|Balance|\w+Task)\b")


def test_one_folder_has_numbas_private_names():
    assert {Path(file).parent.name for file in having(r"numba\.(core|cpython)")} == {"backend"}


def test_the_manuals_programs_pass_a_strict_type_check():
    """But for the pages whose examples define functions, which leave their annotations out."""
    for page in PAGES:
        code = "".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
        if "def " not in code:
            Path(f"{page.parent.name}_{page.stem}.py".replace("-", "_")).write_text(code, "utf-8")
    line = [sys.executable, "-m", "mypy", *map(Path.absolute, Path().glob("*.py"))]
    done = subprocess.run(
        line, capture_output=True, text=True, cwd=ROOT
    )  # strict, and with a cache
    assert done.stdout.startswith("Success"), done.stdout
