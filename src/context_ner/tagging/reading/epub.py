"""Reads the text of an EPUB in reading order, with the entries of its table of contents."""

import posixpath
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO
from urllib.parse import unquote, urldefrag

from selectolax.lexbor import LexborNode

from context_ner.errors import UserError
from context_ner.tagging.reading.html import add_html, parse
from context_ner.tagging.reading.markup import MAX_MARKUP_MB, Mark, Page

CONTAINER = "META-INF/container.xml"
ENCRYPTION = "META-INF/encryption.xml"
GET_ANOTHER = "Get another copy of the book."
Files = Mapping[str, Callable[[], IO[bytes]]]  # maps a path to a function that opens that file
Entry = tuple[str, int, str]  # a link, its depth and its title


def is_epub(path: Path) -> bool:
    """Tell whether the path is an EPUB file, an unpacked EPUB folder, or that folder zipped."""
    if path.is_dir():
        return (path / CONTAINER).is_file()
    return path.suffix.lower() == ".epub" or any(n.endswith(CONTAINER) for n in _zipped_names(path))


def _zipped_names(path: Path) -> list[str]:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.namelist()
    except zipfile.BadZipFile:
        return []


def read_epub(path: Path) -> Page:
    if path.is_dir():
        inside = (file for file in path.rglob("*") if file.is_file() and not file.is_symlink())
        return _Epub(
            path, {f.relative_to(path).as_posix(): partial(_open, f) for f in inside}
        ).read()
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
            top = min(
                (n.removesuffix(CONTAINER) for n in names if n.endswith(CONTAINER)),
                key=len,
                default="",
            )
            return _Epub(
                path, {n.removeprefix(top): partial(archive.open, n) for n in names}
            ).read()
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise UserError(f"{path}: the EPUB is damaged: {error}. {GET_ANOTHER}") from error


def _open(file: Path) -> IO[bytes]:
    return file.open("rb")


class _Epub:
    """Reads one EPUB. `room` is the number of bytes that may still be unpacked."""

    def __init__(self, path: Path, files: Files) -> None:
        self.path = path
        self.files = files
        self.room = MAX_MARKUP_MB * 10**6

    def read(self) -> Page:
        roots = _named(self._parse(CONTAINER), "rootfile")
        package_name = next((_get(root, "full-path") for root in roots), "its package file")
        package = self._parse(package_name)
        items = {_get(item, "id"): item for item in _named(package, "item")}
        names = {key: _link(package_name, _get(item, "href")) for key, item in items.items()}
        keys = [_get(r, "idref") for r in _named(package, "itemref") if _get(r, "linear") != "no"]
        pictures = {key for key in items if _get(items[key], "media-type").startswith("image/")}
        if not (spine := [names.get(key, f"item {key}") for key in keys if key not in pictures]):
            raise UserError(
                f"{self.path}: the EPUB is damaged: {package_name} lists no pages. {GET_ANOTHER}"
            )
        self._refuse_drm(spine)
        page = Page(next((title.text() for title in _named(package, "title")), ""))
        anchors: dict[str, int] = {}
        # Unpack all pages before parsing any, so that an oversized book is refused at once.
        for name, data in [(name, self._unpack(name)) for name in spine]:
            page.separate("\n\n")
            start = page.length
            ids = add_html(page, parse(data, f"{self.path}: {name}"))
            if page.length > start:
                anchors |= {name: start} | {f"{name}#{key}": at for key, at in ids.items()}
        page.contents = [
            Mark(anchors[link], depth, title)
            for link, depth, title in self._contents(items, names)
            if link in anchors and title
        ]
        return page

    def _unpack(self, name: str) -> bytes:
        if name not in self.files:
            raise UserError(f"{self.path}: the EPUB is damaged: it lacks {name}. {GET_ANOTHER}")
        with self.files[name]() as file:
            data = file.read(self.room + 1)
        self.room -= len(data)
        if self.room < 0:
            raise UserError(
                f"{self.path}: its text is over the limit of {MAX_MARKUP_MB} MB when unpacked. "
                "Split the book, or give its text as a plain-text file."
            )
        return data

    def _parse(self, name: str) -> list[LexborNode]:
        """Return all elements of one of the EPUB's XML files.

        The XML is parsed as HTML, because many books have a bare `&` or `&nbsp;` in it.
        """
        return parse(self._unpack(name), f"{self.path}: {name}").css("*")

    def _refuse_drm(self, spine: list[str]) -> None:
        """Raise an error if a page is encrypted. An encrypted font is no sign of DRM."""
        listed = self._parse(ENCRYPTION) if ENCRYPTION in self.files else []
        if any(_link("", _get(each, "uri")) in spine for each in _named(listed, "cipherreference")):
            raise UserError(f"{self.path}: the EPUB is protected by DRM. Give a copy without DRM.")

    def _contents(self, items: dict[str, LexborNode], names: dict[str, str]) -> list[Entry]:
        """Return the contents from EPUB 3's navigation document, or else EPUB 2's NCX file."""
        present = {names[key]: item for key, item in items.items() if names[key] in self.files}
        for name, item in present.items():
            if "nav" in _get(item, "properties").split():
                return list(self._navigation(name))
        for name, item in present.items():
            if _get(item, "media-type") == "application/x-dtbncx+xml":
                return list(self._ncx(name))
        return []

    def _navigation(self, name: str) -> Iterator[Entry]:
        menus = _named(self._parse(name), "nav")
        menus.sort(key=lambda menu: "toc" not in _get(menu, "epub:type").split())
        if not menus:
            return
        for link in menus[0].css("a[href]"):
            # A list item with no link of its own only groups others, so it adds no depth.
            items = _ancestors(link, "li")
            depth = sum(1 for item in items if any(child.tag == "a" for child in item.iter()))
            yield _link(name, _get(link, "href")), depth, link.text()

    def _ncx(self, name: str) -> Iterator[Entry]:
        for point in _named(self._parse(name), "navpoint"):
            own = list(point.iter())
            title = "".join(label.text() for label in _named(own, "navlabel")[:1])
            depth = len(_ancestors(point, point.tag))
            for content in _named(own, "content"):
                yield _link(name, _get(content, "src")), depth, title


def _named(nodes: list[LexborNode], name: str) -> list[LexborNode]:
    return [node for node in nodes if (node.tag or "").rpartition(":")[2] == name]


def _get(node: LexborNode, attribute: str) -> str:
    return node.attributes.get(attribute) or ""


def _ancestors(node: LexborNode, tag: str | None) -> list[LexborNode]:
    found, above = [], node.parent
    while above:
        if above.tag == tag:
            found.append(above)
        above = above.parent
    return found


def _link(source: str, link: str) -> str:
    """Resolve a link in the file `source` to a path inside the EPUB, and keep any #fragment."""
    file, fragment = urldefrag(link)
    path = posixpath.normpath(posixpath.join(posixpath.dirname(source), unquote(file)))
    return path + (f"#{unquote(fragment)}" if fragment else "")
