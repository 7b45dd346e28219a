"""Builds a study from the default settings, the user's config files and the command line."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from snakemake.utils import update_config

from context_ner.bundle import ROOT
from context_ner.errors import UserError
from context_ner.study.config import EXTENDS, Study, parse_config
from context_ner.study.config_files import TEXT_SETTINGS, check_config_file

DEFAULTS = "defaults"
# A config with the key `extends` starts from another study's settings, and ignores the config.yaml
# in the working folder. These two settings are still taken from that config.yaml, because they
# change no score.
OF_THE_FOLDER = ("mirror", "figures")


def read_study(
    config: Mapping[str, Any], given: Mapping[str, Any] | None = None, arguments: Sequence[str] = ()
) -> Study:
    """Build a study from a config. Any setting that the config leaves out takes its default.

    Args:
        config: All the settings that Snakemake has gathered.
        given: The settings that came from --configfile and --config.
        arguments: The words after --config, as they were typed.
    """
    given = given or {}
    settings = _read_file(ROOT / "config.yaml")
    update_config(settings, config)
    for source in (given, config):
        if source.get(EXTENDS) is not None:
            settings = {key: settings[key] for key in OF_THE_FOLDER if key in settings}
            update_config(settings, _with_its_base(source))
            break
    for key, value in _as_in_a_file(arguments):
        update_config(settings, {key: value})
    # `update_config` merges dictionaries, so `correction.types` may now include entries from the
    # config.yaml in the working folder. Those entries must not apply if the given file has all the
    # settings that describe a corpus, as a study's provenance/config.yaml does.
    if given.keys() >= {"corpus", "test_corpus", "join_chapters", "reading"}:
        with suppress(KeyError, TypeError):
            settings["correction"]["types"] = given["correction"]["types"]
    settings.pop(EXTENDS, None)
    study = parse_config(settings)
    _check_arguments(arguments, study.model_dump())
    return study


def shipped_studies() -> list[str]:
    return sorted(file.stem for file in (ROOT / "studies").glob("*.yaml"))


def _with_its_base(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Merge the settings into those of the study that their key `extends` names.

    That study is one of the files in studies/, which come with context-ner.
    """
    base = settings[EXTENDS]
    if base not in (DEFAULTS, *shipped_studies()):
        names = ", ".join([DEFAULTS, *shipped_studies()])
        raise UserError(f"{EXTENDS}: {base!r} should name a shipped study: one of {names}.")
    merged = {} if base == DEFAULTS else _with_its_base(_read_file(ROOT / f"studies/{base}.yaml"))
    update_config(merged, {key: value for key, value in settings.items() if key != EXTENDS})
    return merged


def _read_file(file: Path) -> dict[str, Any]:
    check_config_file(file)
    return dict(yaml.safe_load(file.read_bytes()))


def check_files(given: Sequence[Path]) -> bool:
    """Check the user's config files, and return whether the working folder has a config.yaml.

    `given` holds the files that were named with --configfile.
    """
    for names in ("--config", "-C"), ("--configfile", "--configfiles"):
        if sum(argument.partition("=")[0] in names for argument in sys.argv) > 1:
            raise UserError(
                f"Snakemake keeps only the last {names[0]}. "
                f"Write {names[0]} once, followed by all its values."
            )
    has_own = Path("config.yaml").is_file()
    for file in given:
        check_config_file(Path(file))
    if has_own:
        check_config_file(Path("config.yaml"))
    # A misnamed config file would be ignored, and the demo would run in its place.
    if not (given or has_own) and (found := sorted(Path().glob("[Cc]onfig.y*ml*"))):
        raise UserError(f"{found[0]} is not read. Rename it to config.yaml.")
    return has_own


def _as_in_a_file(arguments: Iterable[str]) -> Iterator[tuple[str, object]]:
    """Parse the --config values as YAML, and yield those that are a list, a dictionary or null.

    Snakemake's own parsing turns `null` into a string. It also turns every value inside brackets
    into a string.
    """
    for key, _, typed in (argument.partition("=") for argument in arguments):
        # A value that is not valid YAML stays a string, and the later check of the settings refuses
        # it.
        with suppress(yaml.YAMLError):
            value = yaml.safe_load(typed)
            if isinstance(value, dict | list | None):
                yield key, value


def _check_arguments(arguments: Iterable[str], study: Mapping[str, object]) -> None:
    """Refuse a --config value that should be a string, but was changed by being read as a number.

    For example, Snakemake reads the value in `study=010` as the number 10.
    """
    for key, _, typed in (argument.partition("=") for argument in arguments):
        if key in TEXT_SETTINGS and re.fullmatch(r"[\d._e+-]+", typed) and typed != study[key]:
            raise UserError(f"{key}={typed} is read as {study[key]}. Quote it in a config file.")
