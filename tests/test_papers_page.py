"""docs/papers.md names only code that exists."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parent.parent


def defined(body, prefix=""):
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield prefix + node.name
            yield from defined(node.body, f"{node.name}.")
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            yield from map(ast.unparse, node.targets if isinstance(node, ast.Assign) else [node.target])


def test_every_name_is_defined_in_its_file():
    entries = re.findall(r"`([\w/]+\.py)(?:: ([^`]+))?`", (ROOT / "docs/papers.md").read_text(encoding="utf-8"))
    assert len(entries) > 40
    for file, names in entries:
        found = [path for folder in ("audition", ".") if (path := ROOT / folder / file).is_file()]
        assert found, file
        known = set(defined(ast.parse(found[0].read_text(encoding="utf-8")).body))
        assert set(filter(None, names.split(", "))) <= known, file
