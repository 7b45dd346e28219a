"""Find the names and the characters of whole books."""

import argparse

from context_ner.cli.process import use_all_cores
from context_ner.model.sources import DEFAULT_NER_MODEL
from context_ner.tagging.command import tag
from context_ner.tagging.method import CONTEXTS, DEFAULT_CONTEXT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a book in plain text, EPUB, HTML, TEI or CoNLL"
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
        help=f"how to pick each sentence's context: {', '.join(CONTEXTS)}, or your own "
        "module:function (default: %(default)s)",
    )
    parser.add_argument(
        "--method",
        metavar="STUDY[,METHOD]",
        help="use the model of a finished study, with the method that the study recommends. To use "
        "another method that it tested, name it as in mine,bm25,k=2,pooled. This option replaces "
        "--model and --context",
    )
    parser.add_argument(
        "--headings",
        metavar="FILE",
        help="a file that lists the chapter headings, one on each line. In it, * matches any text",
    )
    parser.add_argument(
        "--read-all",
        action="store_true",
        help="run the model on every sentence. By default, it reads only enough sentences to be "
        "sure of each name's type",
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
