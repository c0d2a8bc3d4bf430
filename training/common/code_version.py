"""Telling when the code that fills a cache has changed, so that its entries are made anew."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]


@cache
def code_version(module: str, root: Path = _ROOT) -> str:
    """A digest of a module and of all that it imports from `root`, directly or not.

    Comments, docstrings and layout do not count, since tracking a corpus anew can take hours.
    The tracker's networks count, since its module `network_files` holds their hashes.
    """
    code: dict[Path, str] = {}
    pending = [_file_of(module, root)]
    while pending:
        file = pending.pop()
        if file is None or file in code:
            continue
        tree = ast.parse(file.read_bytes())
        code[file] = _without_docstrings(tree)
        pending += _imported_files(tree, root)
    return hashlib.sha256(repr(sorted(code.values())).encode()).hexdigest()[:12]


def _file_of(module: str, root: Path) -> Path | None:
    path = root.joinpath(*module.split("."))
    candidates = (path.with_suffix(".py"), path / "__init__.py")
    return next((file for file in candidates if file.is_file()), None)


def _imported_files(tree: ast.Module, root: Path) -> Iterator[Path | None]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (_file_of(alias.name, root) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            for alias in node.names:
                submodule = _file_of(f"{node.module}.{alias.name}", root)
                yield submodule or _file_of(node.module, root)


def _without_docstrings(tree: ast.Module) -> str:
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            del node.body[0]
    return ast.dump(tree)
