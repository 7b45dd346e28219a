"""Hashes the logic that a script can reach, so that Snakemake reruns it only when that changes.

Starting from the script, names are followed through the package, one top-level definition at a
time. Comments, docstrings, layout, what is logged or raised, and the place of the install count for
nothing. Any other edit counts, even the renaming of a local variable.
"""

import ast
import hashlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from context_ner.bundle import PACKAGE

# What these do cannot change a result: they only locate, refuse, schedule or report.
BYSTANDERS = {"bundle", "cores", "errors", "line_errors", "progress", "versions"}

Located = tuple[Path, ast.stmt]


def fingerprint(script: Path, only: Mapping[str, str] | None = None) -> str:
    """`only` maps the name of a table, a dict literal, to the one key that the job looks up."""
    reached: set[Located] = set()
    pending = [(script, statement) for statement in _statements(script)]
    parts = set()
    while pending:
        file, statement = item = pending.pop()
        if item not in reached:
            reached.add(item)
            part, needed = _examine(file, _narrow(statement, only or {}))
            parts.add(part)
            pending += needed + _run_on_import(file)
    return hashlib.sha256("\n".join(sorted(filter(None, parts))).encode()).hexdigest()[:16]


@cache
def _run_on_import(file: Path) -> list[Located]:
    """What the packages around a module do when it is imported, other than defining names."""
    # In a wheel the scripts lie inside the package too, in folders that are no packages.
    packages = (folder / "__init__.py" for folder in file.parents if folder.is_relative_to(PACKAGE))
    return [
        item for package in filter(Path.is_file, packages) for item in _definitions(package, "")
    ]


@cache  # scripts share most of their code, and every start of Snakemake hashes them all
def _examine(file: Path, statement: ast.stmt) -> tuple[str, list[Located]]:
    """What the statement adds to the hash, and the statements that it leads to."""
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return "" if _is_ours(statement) else _dump(statement), _follow_import(file, statement)
    names, needed = set(), []
    for node in ast.walk(statement):
        if isinstance(node, ast.Name):
            names.add(node.id)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            needed += [(file, single) for single in _one_name_each(node)]
    return _dump(statement), needed + [item for name in names for item in _definitions(file, name)]


class _DropWording(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        is_docstring = isinstance(node.value, ast.Constant)
        return None if is_docstring or ast.unparse(node).startswith("log.") else node

    def visit_Raise(self, _node: ast.Raise) -> ast.AST:
        return ast.Raise(exc=None, cause=None)


@cache
def _statements(file: Path) -> list[ast.stmt]:
    statements: list[ast.stmt] = []
    for node in _DropWording().visit(ast.parse(file.read_bytes(), file)).body:
        is_import = isinstance(node, ast.Import | ast.ImportFrom)
        statements += _one_name_each(node) if is_import else [node]
    return statements


@cache
def _one_name_each(node: ast.Import | ast.ImportFrom) -> list[ast.stmt]:
    if isinstance(node, ast.Import):
        return [ast.Import([name]) for name in node.names]
    return [ast.ImportFrom(node.module, [name], node.level) for name in node.names]


@cache
def _definitions(file: Path, name: str) -> list[Located]:
    # A statement that defines no one name, such as a call or an `if`, may affect any.
    return [(file, each) for each in _statements(file) if _name_defined_by(each) in (name, None)]


@cache
def _name_defined_by(statement: ast.stmt) -> str | None:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
        case ast.Import(names=[alias]) | ast.ImportFrom(names=[alias]) if alias.name != "*":
            return alias.asname or alias.name.partition(".")[0]
    return None


def _is_ours(statement: ast.Import | ast.ImportFrom) -> bool:
    if isinstance(statement, ast.Import):
        return statement.names[0].name.partition(".")[0] == PACKAGE.name
    return statement.level > 0 or (statement.module or "").partition(".")[0] == PACKAGE.name


def _follow_import(file: Path, statement: ast.Import | ast.ImportFrom) -> list[Located]:
    if not _is_ours(statement):
        return []
    base = PACKAGE.parent
    dotted = statement.names[0].name
    if isinstance(statement, ast.ImportFrom):
        base = file.parents[statement.level - 1] if statement.level else base
        dotted = f"{statement.module or ''}.{dotted}"
    target = base.joinpath(*dotted.split("."))
    if BYSTANDERS & {target.name, target.parent.name}:
        return []
    if (module := target.with_suffix(".py")).is_file():
        return [(module, inner) for inner in _statements(module)]
    module = target.parent.with_suffix(".py")
    if not module.is_file():
        module = target.parent / "__init__.py"
    if target.name == "*":
        return [(module, inner) for inner in _statements(module)]
    return _definitions(module, target.name)


def _narrow(statement: ast.stmt, only: Mapping[str, str]) -> ast.stmt:
    name = _name_defined_by(statement) or ""
    if name in only and isinstance(table := getattr(statement, "value", None), ast.Dict):
        for key, value in zip(table.keys, table.values, strict=True):
            if isinstance(key, ast.Constant) and key.value == only[name]:
                return ast.Expr(value)
        return ast.Pass()
    return statement


def _dump(node: object) -> str:
    """Like ast.dump, less the empty fields, which differ between versions of Python."""
    if isinstance(node, list):
        return f"[{','.join(map(_dump, node))}]"
    if isinstance(node, ast.AST):
        fields = (f"{k}={_dump(v)}" for k, v in ast.iter_fields(node) if v not in (None, []))
        return f"{type(node).__name__}({','.join(fields)})"
    return repr(node)
