"""Reads the text of an HTML page as a browser shows it, with blank lines between paragraphs."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from context_ner.tagging.reading.markup import DIVISIONS, NOT_STORY, Mark, Page, decode

HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
LEVELS = {f"h{level}": level for level in range(1, 7)}
BLOCKS = {
    *LEVELS,
    *"address article aside blockquote body caption center dd div dt figcaption figure".split(),  # noqa: SIM905
    *"footer header hgroup hr li main ol p pre section table td th tr ul".split(),  # noqa: SIM905
}
MATTER = {"frontmatter", "backmatter", "acknowledgments", "preface", "foreword", "afterword"}
ITALICS = {"i", "em", "cite"}
UNREAD_ELEMENTS = {"title", "script", "noscript", "style", "template", "nav", "rt", "rp", "iframe"}
UNREAD_MARKS = {"pagenum", "pageno", "pagebreak", "fnanchor", "noteref"}
NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)
# XHTML lets any element close itself, as in `<title/>`. An HTML parser takes that for an opening
# tag, and would put the rest of the page inside the element. So `parse` rewrites such a tag as an
# opening tag and a closing tag.
CLOSES_ITSELF = re.compile(r"<(?!(?i:br)\b)([A-Za-z][\w:-]*+)([^<>]*)/>")


def parse(data: bytes, source: str) -> LexborHTMLParser:
    text = decode(data, source)[0].removeprefix("\ufeff")
    return LexborHTMLParser(CLOSES_ITSELF.sub(r"<\1\2></\1>", text), scripting=True)


def read_html(data: bytes, source: str) -> Page:
    tree = parse(data, source)
    page = Page(title.text() if (title := tree.css_first("head title")) else "")
    add_html(page, tree)
    return page


def add_html(page: Page, tree: LexborHTMLParser) -> dict[str, int]:
    """Append the text of an HTML document to `page`, and return where each element id points.

    The result maps each id to an offset in the text of `page`. It includes the ids inside elements
    whose text is skipped, such as page numbers.
    """
    anchors: dict[str, int] = {}
    opened: list[int] = []  # for each open element, the index in `page.parts` at which it starts
    in_headings = in_preformatted = 0
    for node, opens in _walk(tree):
        if node.is_text_node:
            _write(page, node.text_content or "", keeps_lines=in_preformatted > 0)
            continue
        tag, attributes = node.tag or "", node.attributes
        if opens is None:
            named = node.css("[id], a[name]")
            anchors |= {str(each.id or each.attributes.get("name")): page.length for each in named}
            continue
        if tag in LEVELS:
            in_headings += 1 if opens else -1
        if tag == "pre":
            in_preformatted += 1 if opens else -1
        if tag in LEVELS or (tag in BLOCKS and not in_headings):
            page.separate("\n\n")
        elif tag in BLOCKS or (tag == "br" and opens):
            if in_headings:
                page.separate(" ")
            else:
                page.separate("\n\n" if page.pending == "\n" else "\n")
        if opens:
            opened.append(len(page.parts))
            anchors.setdefault(str(node.id or attributes.get("name")), page.length)
            for role in _roles(node, "epub:type", "role") & DIVISIONS.keys():
                page.divisions.append(Mark(page.length, DIVISIONS[role]))
            alt = (attributes.get("alt") or "") if tag == "img" else ""
            if len(alt) == 1 or (alt and in_headings and not _heading_around(node).text().strip()):
                # The image shows a decorated initial letter, or the whole text of a heading.
                page.write(alt)
            continue
        first = opened.pop()
        if _roles(node, "epub:type", "role") & MATTER:
            page.mark_as_matter(first)
        if tag in LEVELS or tag in ITALICS:
            start, text = page.since(first)
            if text and tag in LEVELS:
                page.headings.append(Mark(start, LEVELS[tag], text))
            elif text:
                page.italics.append((start, page.length))
    return anchors


def _heading_around(node: LexborNode) -> LexborNode:
    while node.tag not in LEVELS and node.parent:
        node = node.parent
    return node


def _write(page: Page, text: str, keeps_lines: bool) -> None:
    for number, line in enumerate(text.split("\n") if keeps_lines else [text]):
        if number:
            page.separate("\n\n" if "\n" in page.pending else "\n")
        before = " " if line[:1].isspace() else ""
        after = " " if line[-1:].isspace() else ""
        page.write(before + " ".join(line.split()) + after)


def _walk(tree: LexborHTMLParser) -> Iterator[tuple[LexborNode, bool | None]]:
    """Yield each text node, and each element as it opens (True) and as it closes (False).

    An element whose text is skipped is yielded only once, with None. This function uses a loop,
    because recursion would overflow the stack on deeply nested pages.
    """
    waiting = [(tree.body, True)] if tree.body else []
    while waiting:
        node, opens = waiting.pop()
        if node.is_element_node and opens:
            if _is_unread(node):
                yield node, None
                continue
            children = reversed(list(node.iter(include_text=True)))
            waiting += [(node, False), *((child, True) for child in children)]
        if node.is_element_node or node.is_text_node:
            yield node, opens


def _roles(node: LexborNode, *attributes: str) -> set[str]:
    values = " ".join(filter(None, map(node.attributes.get, attributes)))
    return {role.removeprefix("doc-") for role in values.split()}


def _is_unread(node: LexborNode) -> bool:
    """Tell whether an element's text should be skipped.

    Examples are hidden elements, menus, page numbers, footnotes and copyright pages.
    """
    if node.tag in UNREAD_ELEMENTS or "hidden" in node.attributes:
        return True
    if NOT_DISPLAYED.search(node.attributes.get("style") or ""):
        return True
    if "caption" in _roles(node, "class") and _heading_around(node).tag in LEVELS:
        return True
    # A superscript is taken for a footnote marker and is skipped. The exception is a superscript
    # that has only letters, because some books print `Mrs.` as `M<sup>rs</sup>`.
    if node.tag == "sup" and not node.text().strip(" .").isalpha():
        return True
    # A block element is not skipped for its class, because some books give the class `pagebreak` to
    # real text that starts a new page.
    is_a_mark = node.tag not in BLOCKS and _roles(node, "class", "epub:type", "role") & UNREAD_MARKS
    return bool(is_a_mark or _roles(node, "epub:type", "role") & NOT_STORY)
