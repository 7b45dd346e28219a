"""A user's own retriever, named in the config as `module:function`."""

import ast
import importlib
import importlib.util
import inspect
import operator
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import deepcopy
from inspect import Parameter
from itertools import chain, islice, repeat
from pathlib import Path
from random import Random
from typing import Any

from context_ner.errors import UserError
from context_ner.files.storage import checksum, digest

PLUGIN_PATTERN = r"\w+(?:\.\w+)*:\w+"


def plugin_file(name: str) -> Path:
    module = name.partition(":")[0]
    with _working_folder_first():
        try:
            spec = importlib.util.find_spec(module)
        except ModuleNotFoundError:
            spec = None
    if not (spec and spec.origin and spec.has_location):
        raise UserError(
            f"{name}: there is no file {module.replace('.', '/')}.py in the working folder, and no "
            f"installed module {module}."
        )
    return Path(spec.origin)


def plugin_version(name: str) -> str:
    """A checksum of its file, and of those that it imports from the working folder."""
    files = [plugin_file(name)]
    for file in files:
        files += sorted(set(_imported_by(file)) - set(files))
    return checksum(files[0]) if len(files) == 1 else digest(list(map(checksum, files)))


def import_unchanged(name: str, version: str) -> None:
    """Import a retriever now, and check that it is the code that its results are filed under."""
    with _working_folder_first():
        before = plugin_version(name)
        _import_function(name)
    if not before == plugin_version(name) == version:
        raise UserError(f"{name} was edited after the run started. Run the same command again.")


def _imported_by(file: Path) -> Iterator[Path]:
    for node in ast.walk(_syntax_of(file)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, module = getattr(node, "level", 0), getattr(node, "module", None) or ""
            for alias in node.names:
                place = file.parents[level - 1] if level else Path.cwd()
                for part in filter(None, f"{module}.{alias.name}".split(".")):
                    place /= part
                    yield from filter(
                        Path.is_file, (place.with_suffix(".py"), place / "__init__.py")
                    )


def _syntax_of(file: Path) -> ast.Module:
    with suppress(SyntaxError, ValueError):  # importing it reports these
        return ast.parse(file.read_bytes())
    return ast.Module([], [])


def check_plugin(name: str, parameters: Mapping[str, object] | None = None) -> None:
    """Finds a mistyped function or parameter before any job starts."""
    signature = _signature(name)
    offered = dict.fromkeys(_wanted(signature))
    if taken := sorted(offered.keys() & (parameters or {})):
        raise UserError(f"parameters: {name} gets `{taken[0]}` from the study. Rename yours.")
    try:
        signature.bind([], None, **offered, **(parameters or {}))
    except TypeError as error:
        raise UserError(
            f"{name} must take two arguments, sentences and rng, and then only `document`, `model` "
            f"and those that `parameters` gives it: {error}."
        ) from error


def wants_the_model(name: str) -> bool:
    return "model" in _wanted(_signature(name))


def _wanted(signature: inspect.Signature) -> set[str]:
    """An argument with a default of its own is the function's business."""
    further = list(signature.parameters.values())[2:]
    wanted = {each.name for each in further if each.default is None or each.default is each.empty}
    return wanted & ({"document", "model", "candidates"} if "model" in wanted else {"document"})


def _signature(name: str) -> inspect.Signature:
    """A module that plainly defines the function is not imported, because that may be slow."""
    file, function = plugin_file(name), name.partition(":")[2]
    for node in reversed(_syntax_of(file).body):
        if isinstance(node, ast.FunctionDef) and node.name == function and not node.decorator_list:
            return _as_signature(node.args)
    try:
        with _working_folder_first():
            return inspect.signature(_import_function(name))
    except UserError:
        raise
    except Exception as error:  # the user's own code may raise anything
        raise UserError(f"{name}: {file} cannot be imported: {error!r}") from error


def _as_signature(arguments: ast.arguments) -> inspect.Signature:
    def parameter(
        name: ast.arg | None, kind: Any, default: ast.expr | None = None
    ) -> list[Parameter]:
        value = getattr(default, "value", ...) if default else Parameter.empty
        return [Parameter(name.arg, kind, default=value)] if name else []

    leading = arguments.posonlyargs + arguments.args
    defaults = [None] * (len(leading) - len(arguments.defaults)) + arguments.defaults
    parts = [
        *map(parameter, leading, repeat(Parameter.POSITIONAL_OR_KEYWORD), defaults),
        parameter(arguments.vararg, Parameter.VAR_POSITIONAL),
        *map(
            parameter, arguments.kwonlyargs, repeat(Parameter.KEYWORD_ONLY), arguments.kw_defaults
        ),
        parameter(arguments.kwarg, Parameter.VAR_KEYWORD),
    ]
    return inspect.Signature(list(chain(*parts)))


def _import_function(name: str) -> Callable[..., Any]:
    module, _, function = name.partition(":")
    rank: object = getattr(importlib.import_module(module), function, None)
    if not callable(rank):
        raise UserError(f"{name}: {plugin_file(name)} has no function {function}.")
    return rank


def rank_with_plugin(
    name: str,
    sentences: Sequence[Sequence[str]],
    rng: Random,
    depth: int,
    parameters: Mapping[str, object] | None = None,
    **offered: object,
) -> list[list[int]]:
    """It gets those of the `offered` arguments that it names."""
    with _working_folder_first():
        rank = _import_function(name)
        wanted = {key: offered[key] for key in _wanted(inspect.signature(rank))}
        returned = rank(list(map(list, sentences)), rng, **wanted, **deepcopy(parameters or {}))
        if returned is None:
            raise UserError(f"{name} returned nothing. It must give a list for each sentence.")
        rankings = [
            checked_indices(name, ranking, sentence, len(sentences), depth)
            for sentence, ranking in enumerate(islice(returned, len(sentences) + 1))
        ]
    if len(rankings) != len(sentences):
        count = "more" if len(rankings) > len(sentences) else len(rankings)
        raise UserError(f"{name} gave {count} lists for a document of {len(sentences)} sentences.")
    return rankings


def checked_indices(
    name: str, ranking: Iterable[int], sentence: int, count: int, depth: int
) -> list[int]:
    where = f"{name}, for sentence {sentence},"
    try:
        indices = [operator.index(index) for index in islice(ranking, depth)]
    except TypeError as error:
        raise UserError(f"{where} gave no list of whole numbers: {error}.") from error
    for index in indices:
        if not 0 <= index < count:
            raise UserError(f"{where} gave {index}, but the sentences are 0 to {count - 1}.")
        if index == sentence:
            raise UserError(f"{where} gave the sentence itself. Leave it out.")
        if indices.count(index) > 1:
            raise UserError(f"{where} gave {index} twice.")
    return indices


@contextmanager
def _working_folder_first() -> Iterator[None]:
    sys.path.insert(0, folder := str(Path.cwd()))
    try:
        yield
    finally:
        sys.path.remove(folder)
