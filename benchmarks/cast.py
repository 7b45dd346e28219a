"""Scores the cast that `tag` finds against the Project Dialogism Novel Corpus, by B-cubed F1."""

import argparse
import ast
import csv
import re
import tempfile
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from statistics import fmean

from context_ner.files.download import download_files
from context_ner.model.sources import DEFAULT_NER_MODEL
from context_ner.tagging import BookTagger, Mention

CHECKSUMS = Path(__file__).with_name("cast.sha256")
NO_ALIAS = re.compile(r"(A|An|My|Dear) ")
ARTICLE = "The "

# Grouping by spelling alone and the cast, first without the aliases with `The` and then with them.
Scores = tuple[float, ...]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_NER_MODEL)
    parser.add_argument("--mirror", help="a folder or URL that stands in for the download host")
    arguments = parser.parse_args()
    novels: dict[str, dict[str, str]] = defaultdict(dict)
    for digest, path in map(str.split, CHECKSUMS.read_text().splitlines()):
        novels[Path(path).parent.name][path] = digest
    # The rules were developed on every other novel, from the first. The other half led to only
    # a few changes, so it says more about new novels, and it is scored first.
    names = sorted(novels)
    halves = {"Checking half": names[1::2], "Development half": names[::2]}
    tagger, scores = BookTagger(arguments.model), {}
    print(f"{'':32}{'without The':>18}{'with The':>18}")
    print(" " * 32 + f"{'spelling':>9}{'cast':>9}" * 2)
    for label, half in halves.items():
        for novel in half:
            scores[novel] = score_novel(tagger, novels[novel], arguments.mirror)
            print_mean(novel, [scores[novel]])
        print_mean(label, [scores[novel] for novel in half])
    print_mean("All", scores.values())


def score_novel(tagger: BookTagger, files: dict[str, str], mirror: str | None) -> Scores:
    with tempfile.TemporaryDirectory() as folder:
        download_files(files, Path(folder), mirror)
        book = tagger.tag_file(Path(folder, "novel_text.txt"))
        aliases = read_aliases(Path(folder, "character_info.csv"))
    return scores_of(book.text, aliases, book.mentions)


def scores_of(text: str, aliases: dict[str, set[str]], mentions: Sequence[Mention]) -> Scores:
    names = {alias: ids for alias, ids in aliases.items() if not alias.startswith(ARTICLE)}
    return tuple(
        b_cubed(gold_and_found(text, listed, found))
        for listed in (names, aliases)
        for found in ((), mentions)
    )


def print_mean(label: str, rows: Iterable[Scores]) -> None:
    means = "".join(f"{fmean(column):9.1f}" for column in zip(*rows, strict=True))
    print(f"{label:32}{means}", flush=True)


def read_aliases(path: Path) -> dict[str, set[str]]:
    """The characters that each alias stands for."""
    characters = defaultdict(set)
    for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines()):
        for alias in {row["Main Name"], *ast.literal_eval(row["Aliases"])}:
            if alias[:1].isupper() and not NO_ALIAS.match(alias):
                characters[" ".join(alias.split())].add(row["Character ID"])
    return characters


def gold_and_found(
    text: str, aliases: dict[str, set[str]], mentions: Sequence[Mention]
) -> list[tuple[str, Hashable]]:
    """For each gold mention, its character and ours. Where we have none, its spelling is one."""
    longest_first = sorted(aliases, key=len, reverse=True)
    patterns = (r"\s+".join(map(re.escape, alias.split())) for alias in longest_first)
    # The lists write `The Queen`, where the text mostly has `the Queen`.
    pattern = "|".join(re.sub(r"^T(?=he\\s)", "[Tt]", each) for each in patterns)
    ends = [mention.end for mention in mentions]
    pairs: list[tuple[str, Hashable]] = []
    for match in re.finditer(rf"(?<!\w)(?:{pattern})(?!\w)", text):
        (start, end), spelling = match.span(), " ".join(match[0].split())
        spelling = spelling[0].upper() + spelling[1:]
        first = bisect_right(ends, start)
        touching = [m for m in mentions[first : first + len(spelling)] if m.start < end]
        best = max(touching, key=lambda m: min(end, m.end) - max(start, m.start), default=None)
        if len(aliases[spelling]) == 1:
            pairs.append((min(aliases[spelling]), (best and best.character) or (spelling,)))
    return pairs


def b_cubed(pairs: Sequence[tuple[str, Hashable]]) -> float:
    both, gold, found = Counter(pairs), Counter(g for g, _ in pairs), Counter(f for _, f in pairs)
    precision = fmean(both[g, f] / found[f] for g, f in pairs)
    recall = fmean(both[g, f] / gold[g] for g, f in pairs)
    return 200 * precision * recall / (precision + recall)


if __name__ == "__main__":
    main()
