"""Finds, checks and runs plugins.

A plugin is a retriever that a user wrote, and that the user names as `module:function`. A retriever
is a function that picks context. For each sentence of a document it gives a "ranking", which lists
the indices of other sentences, best first.
"""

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
from itertools import islice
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
            f"installed module {module}. Check the name, or copy the retriever's file here."
        )
    return Path(spec.origin)


def plugin_version(name: str) -> str:
    """Return a checksum of a retriever's code.

    The checksum covers the retriever's own file, and the files that it imports from the working
    folder or by a relative import.
    """
    files = [plugin_file(name)]
    for file in files:  # the list grows during the loop, so imports of imports are found too
        files += sorted(set(_imported_by(file)) - set(files))
    return checksum(files[0]) if len(files) == 1 else digest(list(map(checksum, files)))


def import_unchanged(name: str, version: str) -> None:
    """Import a retriever, and check that the checksum of its code still equals `version`.

    The retriever's results are stored under that checksum, so they must not come from code that was
    edited after the checksum was computed.
    """
    with _working_folder_first():
        before = plugin_version(name)
        _import_function(name)
    after = plugin_version(name)
    if before != version or after != version:
        raise UserError(f"{name} was edited after the run started. Run the same command again.")


def _imported_by(file: Path) -> Iterator[Path]:
    """Yield the files that `file` imports from the working folder, or by a relative import."""
    for node in ast.walk(_syntax_of(file)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level = getattr(node, "level", 0)  # the number of leading dots in a relative import
            module = getattr(node, "module", None) or ""
            for alias in node.names:
                place = file.parents[level - 1] if level else Path.cwd()
                for part in filter(None, f"{module}.{alias.name}".split(".")):
                    place /= part
                    yield from filter(
                        Path.is_file, (place.with_suffix(".py"), place / "__init__.py")
                    )


def _syntax_of(file: Path) -> ast.Module:
    with suppress(SyntaxError, ValueError):  # these errors are reported when the file is imported
        return ast.parse(file.read_bytes())
    return ast.Module([], [])


def check_plugin(name: str, parameters: Mapping[str, object] | None = None) -> None:
    """Check that a retriever exists and accepts `parameters`, so that a typo is reported early."""
    signature = _signature(name)
    offered = dict.fromkeys(_wanted(signature))
    if taken := sorted(offered.keys() & (parameters or {})):
        raise UserError(
            f"parameters: {name} gets `{taken[0]}` from the study, so `parameters` cannot set it "
            "too. Rename your parameter, in the function and in `parameters`."
        )
    try:
        signature.bind([], None, **offered, **(parameters or {}))
    except TypeError as error:
        raise UserError(
            f"{name} must take two arguments, sentences and rng, and then only `document`, `model` "
            f"(with or without `candidates`) and those that `parameters` gives it: {error}."
        ) from error


def wants_the_model(name: str) -> bool:
    return "model" in _wanted(_signature(name))


def _wanted(signature: inspect.Signature) -> set[str]:
    """Return which of the arguments `document`, `model` and `candidates` to pass to a retriever.

    A retriever asks for one of these by having a parameter of that name, with no default or with
    the default None. A parameter with any other default, such as `model="tfidf"`, is taken to be
    the retriever's own option. `candidates` is passed only to a retriever that also asks for
    `model`.
    """
    further = list(signature.parameters.values())[2:]
    wanted = {each.name for each in further if each.default is None or each.default is each.empty}
    return wanted & ({"document", "model", "candidates"} if "model" in wanted else {"document"})


def _signature(name: str) -> inspect.Signature:
    """Return a retriever's signature.

    Importing the retriever's module may be slow, so the signature is read from the source code
    where possible. That is possible if the function is defined at the top level of the module and
    has no decorators.
    """
    file = plugin_file(name)
    function = name.partition(":")[2]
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
    """Build a signature from the syntax of a function's parameters, without running any code."""

    def parameter(name: ast.arg, kind: Any, default: ast.expr | None = None) -> Parameter:
        # Callers only need to know whether a default is missing, is None, or is something else. A
        # default that is not a literal is therefore represented by `...`, without being evaluated.
        value = getattr(default, "value", ...) if default else Parameter.empty
        return Parameter(name.arg, kind, default=value)

    leading = arguments.posonlyargs + arguments.args
    defaults = [None] * (len(leading) - len(arguments.defaults)) + arguments.defaults
    parameters = [
        parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default)
        for name, default in zip(leading, defaults, strict=True)
    ]
    if arguments.vararg:
        parameters.append(parameter(arguments.vararg, Parameter.VAR_POSITIONAL))
    for name, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        parameters.append(parameter(name, Parameter.KEYWORD_ONLY, default))
    if arguments.kwarg:
        parameters.append(parameter(arguments.kwarg, Parameter.VAR_KEYWORD))
    return inspect.Signature(parameters)


def _import_function(name: str) -> Callable[..., Any]:
    module, _, function = name.partition(":")
    rank: object = getattr(importlib.import_module(module), function, None)
    if not callable(rank):
        raise UserError(
            f"{name}: {plugin_file(name)} has no function {function}. Check the name after the "
            "colon."
        )
    return rank


def rank_with_plugin(
    name: str,
    sentences: Sequence[Sequence[str]],
    rng: Random,
    depth: int,
    parameters: Mapping[str, object] | None = None,
    **offered: object,
) -> list[list[int]]:
    """Run a retriever on one document, check its rankings, and return them.

    Each ranking is cut to its first `depth` entries. The keyword arguments in `offered` are passed
    on only if the retriever asks for them in its signature.
    """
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
        raise UserError(
            f"{name} gave {count} lists for a document of {len(sentences)} sentences. It must "
            "give one list for each sentence. A list may be empty."
        )
    return rankings


def checked_indices(
    name: str, ranking: Iterable[int], sentence: int, count: int, depth: int
) -> list[int]:
    """Return the first `depth` indices of a ranking, or raise UserError if one of them is invalid.

    The ranking belongs to the sentence with the index `sentence`, in a document of `count`
    sentences. An index is invalid if it is out of range, is repeated, or equals `sentence`. Each
    error message begins with `name`.
    """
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
            raise UserError(f"{where} gave {index} twice. List each sentence only once.")
    return indices


@contextmanager
def _working_folder_first() -> Iterator[None]:
    folder = str(Path.cwd())
    sys.path.insert(0, folder)
    try:
        yield
    finally:
        sys.path.remove(folder)
