"""Find the named entities in any documents, and write them to one JSONL file."""

import argparse
import sys
from pathlib import Path

from context_ner.cli.process import use_all_cores
from context_ner.errors import UserError
from context_ner.model.sources import DEFAULT_NER_MODEL
from context_ner.prediction.decoding import DECODINGS
from context_ner.recognizer import Method, Recognizer
from context_ner.recognizer.command import predict
from context_ner.recognizer.inputs import STANDARD_INPUT
from context_ner.recognizer.method import DEFAULT_DECODING, DEFAULT_MIN_CONFIDENCE
from context_ner.retrieval.heuristics import HEURISTICS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Example: context-ner predict posts/ --out entities.jsonl"
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="a text file, a JSONL file with a `text` field, a folder of such files, or - for "
        "standard input, which is the default",
    )
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="the file to write (default: standard output)"
    )
    parser.add_argument(
        "--model",
        metavar="NAME_OR_FOLDER",
        help=f"a Hugging Face NER model (default: {DEFAULT_NER_MODEL})",
    )
    parser.add_argument(
        "--context",
        metavar="HEURISTIC",
        help=f"how to pick each sentence's context: {', '.join(HEURISTICS)}, or your own "
        "module:function (default: passage)",
    )
    parser.add_argument("--k", type=int, help="the largest number of context sentences to add")
    parser.add_argument(
        "--decoding",
        choices=DECODINGS,
        help=f"how the model's probabilities become tags (default: {DEFAULT_DECODING})",
    )
    parser.add_argument(
        "--min-confidence",
        type=float,
        metavar="P",
        help=f"drop the entities whose confidence is below P (default: {DEFAULT_MIN_CONFIDENCE}, "
        "but 0 with --decoding or with a model that context-ner trained)",
    )
    parser.add_argument(
        "--method",
        metavar="STUDY[,METHOD]",
        help="use the model of a finished study, with the method that the study recommends. To use "
        "another method that it tested, name it as in mine,bm25,k=2,pooled. This option replaces "
        "--model, --context, --k, --decoding and --min-confidence",
    )
    parser.add_argument("--device", help="cpu, cuda or cuda:N (default: a GPU if there is one)")
    parser.add_argument(
        "--overwrite", action="store_true", help="replace an earlier output of this command"
    )


def execute(arguments: argparse.Namespace) -> None:
    if not arguments.inputs and sys.stdin.isatty():
        raise UserError("Name the files or folders to tag, or pipe a text into this command.")
    method = Method(
        arguments.context, arguments.k, arguments.decoding, min_confidence=arguments.min_confidence
    )
    if arguments.method and (arguments.model or method != Method()):
        raise UserError(
            "--method sets the model and its whole method, so it cannot go with --model, "
            "--context, --k, --decoding or --min-confidence. Leave the other options out."
        )
    use_all_cores()

    def load() -> Recognizer:
        if arguments.method:
            # The import is here because it loads pandas, which is slow and is needed only with
            # --method.
            from context_ner.recognizer.studies import setup_from_argument

            return Recognizer.from_setup(setup_from_argument(arguments.method), arguments.device)
        model = arguments.model or DEFAULT_NER_MODEL
        given = None if method == Method() else method
        return Recognizer.load(model, given, "--model", arguments.device)

    predict(arguments.inputs or [STANDARD_INPUT], arguments.out, load, arguments.overwrite)
