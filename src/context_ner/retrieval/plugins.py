"""A user's own retriever, named in the config as `module:function`."""

import ast
import importlib
import importlib.util
import inspect
import operator
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from context_ner.errors import UserError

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


def check_plugin(name: str) -> None:
    """Finds a mistyped function before any job starts.

    A module that plainly defines it is not imported, because that may load a model.
    """
    file, function = plugin_file(name), name.partition(":")[2]
    with suppress(SyntaxError, ValueError):  # importing it reports these
        for node in ast.parse(file.read_bytes()).body:
            if isinstance(node, ast.FunctionDef) and (node.name, len(node.args.args)) == (
                function,
                2,
            ):
                return
    try:
        with _working_folder_first():
            _import_function(name)
    except UserError:
        raise
    except Exception as error:  # the user's own code may raise anything
        raise UserError(f"{name}: {file} cannot be imported: {error!r}") from error


def _import_function(name: str) -> Callable[..., Any]:
    module, _, function = name.partition(":")
    rank: object = getattr(importlib.import_module(module), function, None)
    if not callable(rank):
        raise UserError(f"{name}: {plugin_file(name)} has no function {function}.")
    try:
        inspect.signature(rank).bind([], None)
    except TypeError as error:
        raise UserError(f"{name} must take two arguments: sentences and rng.") from error
    return rank


def rank_with_plugin(
    name: str, sentences: Sequence[Sequence[str]], rng: Random, depth: int
) -> list[list[int]]:
    with _working_folder_first():
        rank = _import_function(name)
        returned = rank([list(tokens) for tokens in sentences], rng)
        if returned is None:
            raise UserError(f"{name} returned nothing. It must give a list for each sentence.")
        rankings = [
            _checked(name, ranking, sentence, len(sentences), depth)
            for sentence, ranking in enumerate(islice(returned, len(sentences) + 1))
        ]
    if len(rankings) != len(sentences):
        count = "more" if len(rankings) > len(sentences) else len(rankings)
        raise UserError(f"{name} gave {count} lists for a document of {len(sentences)} sentences.")
    return rankings


def _checked(name: str, ranking: Sequence[int], sentence: int, count: int, depth: int) -> list[int]:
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
