"""Find the names and the characters of whole books."""

import argparse

from context_ner.cli.process import use_all_cores
from context_ner.model.sources import DEFAULT_NER_MODEL
from context_ner.tagging.command import tag
from context_ner.tagging.method import CONTEXTS, DEFAULT_CONTEXT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="plain text, EPUB, HTML, TEI or CoNLL"
    )
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder to write into")
    parser.add_argument(
        "--model",
        default=DEFAULT_NER_MODEL,
        metavar="NAME_OR_FOLDER",
        help="a Hugging Face NER model (default: %(default)s)",
    )
    parser.add_argument(
        "--context",
        default=DEFAULT_CONTEXT,
        metavar="METHOD",
        help=f"{', '.join(CONTEXTS)} or module:function (default: %(default)s)",
    )
    parser.add_argument(
        "--method",
        metavar="STUDY[,METHOD]",
        help="in place of those two: the model of a study, with the method that it recommends or "
        "with another of its own, as in mine,bm25,k=2,pooled",
    )
    parser.add_argument(
        "--headings",
        metavar="FILE",
        help="the headings that open chapters, one a line, where * stands for any text",
    )
    parser.add_argument(
        "--read-all",
        action="store_true",
        help="run the model on every sentence, and not only until each name's type is sure",
    )
    parser.add_argument(
        "--model-spans",
        action="store_true",
        help="keep the model's own spans, which often leave out a person's title",
    )
    parser.add_argument(
        "--overwrite", action="store_true", help="replace earlier outputs, unless you edited them"
    )


def execute(arguments: argparse.Namespace) -> None:
    use_all_cores()
    tag(
        arguments.files,
        arguments.out,
        arguments.model,
        arguments.context,
        read_all=arguments.read_all,
        model_spans=arguments.model_spans,
        overwrite=arguments.overwrite,
        method=arguments.method,
        headings=arguments.headings,
    )
