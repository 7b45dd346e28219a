"""Finds the faults of a YAML file that Snakemake would tell without a line, or not at all."""

from pathlib import Path

import yaml

from context_ner.errors import UserError
from context_ner.files.text import line_after, read_text

ADVICE = "Write `name: value`, with a plain space after the colon, and indent with spaces."


def check_config_file(path: Path) -> None:
    if path.suffix == ".json":
        return
    text = read_text(path)
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        # An unclosed bracket or quote is noticed only later, so the place where it opens leads.
        is_in_block = "block" in (error.context or "")
        mark = error.problem_mark if is_in_block else error.context_mark or error.problem_mark
        cause = ", ".join(filter(None, (error.context, error.problem)))
        raise UserError(f"{path}:{mark.line + 1 if mark else 1}: {cause}. {ADVICE}") from error
    except yaml.reader.ReaderError as error:
        raise UserError(f"{path}:{line_after(text[: error.position])}: {error.reason}.") from error
    if not isinstance(root, yaml.MappingNode):
        raise UserError(f"{path}:1: the file holds no settings. {ADVICE}")
    _check_for_repeated_keys(path, root)


def check_for_misnamed_config() -> None:
    """Or the demo would run in its place."""
    if not Path("config.yaml").exists() and (found := sorted(Path().glob("[Cc]onfig.y*ml*"))):
        raise UserError(f"{found[0]} is not read. Rename it to config.yaml.")


def _check_for_repeated_keys(path: Path, section: yaml.MappingNode) -> None:
    """YAML keeps the last of two equal keys in silence, and with it only the last section."""
    seen = set()
    for key, value in section.value:
        if str(key.value) in seen:
            raise UserError(f"{path}:{key.start_mark.line + 1}: {key.value} is set twice.")
        seen.add(str(key.value))
        if isinstance(value, yaml.MappingNode):
            _check_for_repeated_keys(path, value)
