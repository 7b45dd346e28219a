"""Checks a YAML config file for errors that Snakemake misses or reports with no line number."""

import re
from pathlib import Path

import yaml

from context_ner.errors import UserError
from context_ner.files.text import line_after, read_text

ADVICE = "Write `name: value`, with a plain space after the colon, and indent with spaces."
MAX_DEPTH = 10
MAX_VALUES = 10_000  # a YAML alias (*name) counts once for each value that it expands to
TEXT_SETTINGS = (
    "study",
    "corpus",
    "dev_corpus",
    "test_corpus",
    "encoder",
    "model",
    "sentence_encoder",
    "mirror",
)


def check_config_file(path: Path) -> None:
    if path.suffix == ".json":
        return
    text = read_text(path)
    try:
        _check_size(path, text)
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        # The YAML parser may notice an unclosed bracket or quote only on a later line. The message
        # therefore names the line on which the bracket or quote opens.
        is_in_block = "block" in (error.context or "")
        mark = error.problem_mark if is_in_block else error.context_mark or error.problem_mark
        cause = ", ".join(filter(None, (error.context, error.problem)))
        raise UserError(f"{path}:{mark.line + 1 if mark else 1}: {cause}. {ADVICE}") from error
    except yaml.reader.ReaderError as error:
        raise UserError(f"{path}:{line_after(text[: error.position])}: {error.reason}.") from error
    if not isinstance(root, yaml.MappingNode):
        raise UserError(f"{path}:1: the file holds no settings. {ADVICE}")
    _check_for_repeated_keys(path, root)
    _check_values_are_read_as_typed(path, root)


def _check_size(path: Path, text: str) -> None:
    """Refuse a file that is nested too deeply, has too many values, or has a circular alias.

    This function reads the YAML parser's stream of events instead of loading the file. Reading the
    events needs no recursion and expands no aliases, so it is safe even for such a file.
    """
    values, sizes = 0, {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, yaml.SafeLoader):
        where = f"{path}:{event.start_mark.line + 1 if event.start_mark else 1}"
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = values - before
        elif isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _ in opened):
                raise UserError(f"{where}: *{event.anchor} refers to a section that it is part of.")
            values += sizes.get(event.anchor, 0)
        if len(opened) > MAX_DEPTH:
            raise UserError(f"{where}: the settings are nested over the limit of {MAX_DEPTH} deep.")
        values += 1
        if values > MAX_VALUES:
            raise UserError(f"{where}: the file is over the limit of {MAX_VALUES:,} values.")


def _check_values_are_read_as_typed(path: Path, node: yaml.Node, key: str = "") -> None:
    """Refuse a value that YAML would turn into something other than what the user wrote.

    For example, YAML reads 010 as 8, 1.10 as 1.1 and 2026-01-05 as a date.
    """
    if isinstance(node, yaml.MappingNode):
        for name, value in node.value:
            _check_values_are_read_as_typed(path, value, str(name.value))
    elif isinstance(node, yaml.SequenceNode):
        for value in node.value:
            _check_values_are_read_as_typed(path, value, key)
    elif (kind := node.tag.rpartition(":")[2]) in ("int", "float", "bool", "timestamp"):
        where = f"{path}:{node.start_mark.line + 1}: {key}: {node.value}"
        is_number = kind in ("int", "float") and str(yaml.safe_load(node.value)) == node.value
        if kind == "timestamp" or (key in TEXT_SETTINGS and not is_number):
            raise UserError(f'{where} is not read as text. Quote it: {key}: "{node.value}"')
        if kind == "int" and re.fullmatch(r"0+[1-7][0-7]+", node.value):
            raise UserError(f"{where} is read as an octal number. Leave out the leading zero.")


def _check_for_repeated_keys(path: Path, section: yaml.MappingNode) -> None:
    """Refuse a key that is set twice, because YAML would silently keep only the last value."""
    seen = set()
    for key, value in section.value:
        if str(key.value) in seen:
            where = f"{path}:{key.start_mark.line + 1}"
            raise UserError(f"{where}: {key.value} is set twice. Keep one, or merge the two.")
        seen.add(str(key.value))
        if isinstance(value, yaml.MappingNode):
            _check_for_repeated_keys(path, value)
