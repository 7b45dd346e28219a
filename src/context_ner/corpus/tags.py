"""Converts between tagging schemes, and finds the entities that a sequence of tags marks."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

PREFIXES = frozenset("BIESLUMW")
PREFIXED = re.compile(r"[BIESLUMW]-\S+")
# This matches a tag that is only a type, such as PER. It must not match a malformed tag, such as
# b-PER, B_PER, PER-B, B or o.
BARE = re.compile(r"(?![BIESLUO]([-_].*)?$|[MW]-|.*[-_][BI]$)[^\W\d_][\w./-]*", re.IGNORECASE)
SUFFIXED = re.compile(r"(?P<type>\S+)[-_](?P<place>[BIESLU])")  # The type comes first, as in PER_B.
NUMBERED = re.compile(r"(?P<type>[^\W\d]\w*?)_\d+")  # A type and the entity's number, as in PER_3.
OPENING_PREFIXES = "BSUW"
CLOSING_PREFIXES = ("E-", "L-", "S-", "U-", "W-")
UNTYPED = "ENTITY"  # The type that is given to tags without one, such as a bare B or I.


@dataclass(frozen=True)
class Entity:
    start: int
    end: int
    type: str

    @property
    def indices(self) -> range:
        return range(self.start, self.end)


def to_bio(tag: str) -> str:
    """Convert a BIOES, BMES, BILOU or bare IO tag to BIO. A BIO tag stays as it is."""
    if tag == "O":
        return tag
    if PREFIXED.fullmatch(tag):
        return ("B" if tag[0] in OPENING_PREFIXES else "I") + tag[1:]
    return f"I-{tag}"


def all_to_bio(tags: Sequence[str]) -> tuple[str, ...]:
    """Convert a sentence's tags to BIO.

    Adjacent entities stay separate. For example, E-PER I-PER becomes I-PER B-PER, because the
    prefix E ends an entity.
    """
    return tuple(
        f"B{tag[1:]}" if before.startswith(CLOSING_PREFIXES) and continues(before, tag) else tag
        for before, tag in zip(("O", *tags), map(to_bio, tags), strict=False)
    )


def with_a_type(tags: Collection[str]) -> dict[str, str]:
    """Map each tag to a tag with a type, such as B to B-ENTITY, if a file's tags have no types."""
    prefixes = set(tags) - {"O"}
    is_untyped = prefixes <= PREFIXES and not prefixes.isdisjoint("BIS")
    return {prefix: f"{prefix}-{UNTYPED}" for prefix in prefixes if is_untyped}


def in_usual_spelling(tags: Collection[str]) -> dict[str, str]:
    """Map each of a file's tags to the usual form, such as B-PER.

    Two other forms are converted: tags that put the type first, such as PER_B, and tags without a
    type, such as B. If the file uses neither form, the result is empty.
    """
    outside = {"O", "-"}  # The Korean corpora that write PER_B also write - for O.
    matches = [SUFFIXED.fullmatch(tag) for tag in set(tags) - outside]
    suffixed = [match for match in matches if match and not PREFIXED.fullmatch(match[0])]
    if len(suffixed) == len(matches) and any(match["place"] in "BI" for match in suffixed):
        return {"-": "O"} | {match[0]: f"{match['place']}-{match['type']}" for match in suffixed}
    return with_a_type(tags)


def in_iob2(tags: Sequence[str]) -> tuple[str, ...]:
    """Return BIO tags for the same entities, in which every entity opens with B."""
    return tuple(
        tag if tag == "O" or continues(before, tag) else f"B{tag[1:]}"
        for before, tag in zip(("O", *tags), tags, strict=False)
    )


def is_plainly_a_tag(text: str) -> bool:
    """Return whether `text` is O or a prefixed tag such as B-PER. A bare type does not count."""
    return text == "O" or bool(PREFIXED.fullmatch(text))


def name_of_tag(tag: str, names: Sequence[str]) -> str:
    """Return the name of a tag that is a number, or else the tag itself."""
    return names[int(tag)] if tag.isdecimal() and len(tag) < 9 and int(tag) < len(names) else tag


def continues(previous: str, tag: str) -> bool:
    """Return whether `tag` continues the entity of the `previous` tag."""
    return tag.startswith("I-") and previous[2:] == tag[2:]


def find_entities(tags: Sequence[str]) -> list[Entity]:
    """Return the entities that a sequence of BIO tags marks.

    An I tag that does not continue an entity starts a new one, as in seqeval's default mode.
    """
    entities: list[Entity] = []
    for index, tag in enumerate(tags):
        if index and continues(tags[index - 1], tag):
            entities[-1] = Entity(entities[-1].start, index + 1, tag[2:])
        elif tag != "O":
            entities.append(Entity(index, index + 1, tag[2:]))
    return entities
