"""The text of an EPUB, in reading order, with the entries of its table of contents."""

import posixpath
import zlib
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urldefrag
from xml.etree.ElementTree import Element, ParseError
from zipfile import BadZipFile, ZipFile

from defusedxml import DefusedXmlException, ElementTree

from context_ner.errors import UserError
from context_ner.tagging.reading.headings import Mark
from context_ner.tagging.reading.markup import MAX_MARKUP_MB, Page, parse, read_html

CONTAINER = "META-INF/container.xml"
ENCRYPTION = "META-INF/encryption.xml"
FONT_SUFFIXES = (".otf", ".ttf", ".woff", ".woff2")
Entry = tuple[str, str]  # a link and its title


def read_epub(path: Path) -> Page:
    try:
        with ZipFile(path) as archive:
            return _Epub(path, archive).read()
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise UserError(f"{path}: the EPUB is damaged: {error}.") from error


class _Epub:
    def __init__(self, path: Path, archive: ZipFile) -> None:
        self.path = path
        self.archive = archive
        self.room = MAX_MARKUP_MB * 10**6

    def read(self) -> Page:
        roots = self._xml(CONTAINER).iterfind(".//{*}rootfile")
        package_name = next((root.get("full-path", "") for root in roots), "package file")
        package = self._xml(package_name)
        items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
        files = {key: _resolve(package_name, item.get("href", "")) for key, item in items.items()}
        spine = [
            files.get(reference.get("idref"), f"item {reference.get('idref')}")
            for reference in package.iterfind("{*}spine/{*}itemref")
            if reference.get("linear") != "no"
        ]
        self._refuse_drm(spine)
        # All are unpacked before any is parsed, so that one past the limit is refused at once.
        chapters = [(name, self._unpack(name)) for name in spine]
        book = Page()
        for name, data in chapters:
            page, start = read_html(data, f"{self.path}: {name}"), len(book.text)
            book.marks += [mark._replace(start=mark.start + start) for mark in page.marks]
            book.anchors |= {f"{name}#{key}": at + start for key, at in page.anchors.items()}
            book.anchors[name] = start
            book.text += f"{page.text}\n\n" if page.text else ""
        contents = [
            Mark(book.anchors[link], 0, title)
            for link, title in self._contents(items, files)
            if link in book.anchors and title
        ]
        if len(contents) > 1:
            book.marks += contents
        return book

    def _unpack(self, name: str) -> bytes:
        try:
            member = self.archive.getinfo(name)
        except KeyError as error:
            raise UserError(f"{self.path}: the EPUB is damaged: it lacks {name}.") from error
        self.room -= member.file_size
        if self.room < 0:
            raise UserError(
                f"{self.path}: its text is over the limit of {MAX_MARKUP_MB} MB when unpacked."
            )
        with self.archive.open(member) as file:
            return file.read(member.file_size + 1)

    def _xml(self, name: str) -> Element:
        try:
            return ElementTree.fromstring(self._unpack(name))
        except (ParseError, DefusedXmlException) as error:
            raise UserError(f"{self.path}: the EPUB is damaged: {name}: {error}.") from error

    def _refuse_drm(self, spine: list[str]) -> None:
        """Fonts alone are often scrambled in books that are free to read."""
        if ENCRYPTION in self.archive.namelist():
            for reference in self._xml(ENCRYPTION).iterfind(".//{*}CipherReference"):
                name = _resolve("", reference.get("URI", ""))
                if name in spine or not (name.lower().endswith(FONT_SUFFIXES) or "font" in name):
                    raise UserError(f"{self.path}: the EPUB is protected by DRM, and is not read.")

    def _contents(
        self, items: dict[str | None, Element], files: dict[str | None, str]
    ) -> list[Entry]:
        """From EPUB 3's navigation document, or else from EPUB 2's NCX file."""
        present = [key for key in items if files[key] in self.archive.NameToInfo]
        for key in present:
            if "nav" in items[key].get("properties", "").split():
                return list(self._navigation(files[key]))
        for key in present:
            if items[key].get("media-type") == "application/x-dtbncx+xml":
                return list(self._ncx(files[key]))
        return []

    def _navigation(self, name: str) -> Iterator[Entry]:
        page = parse(self._unpack(name), f"{self.path}: {name}")
        contents = page.select_one(r"nav[epub\:type~=toc]") or page.select_one("nav")
        for link in contents.select("a[href]") if contents else ():
            yield _link(name, str(link["href"])), " ".join(link.get_text().split())

    def _ncx(self, name: str) -> Iterator[Entry]:
        for point in self._xml(name).iterfind(".//{*}navPoint"):
            for content in point.iterfind("{*}content"):
                title = point.findtext("{*}navLabel/{*}text", "")
                yield _link(name, content.get("src", "")), " ".join(title.split())


def _resolve(source: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), unquote(link)))


def _link(source: str, link: str) -> str:
    file, fragment = urldefrag(link)
    return _resolve(source, file) + (f"#{unquote(fragment)}" if fragment else "")
