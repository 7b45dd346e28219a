"""Converts between tagging schemes, and finds the entities that a sequence of tags marks."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

PREFIXES = frozenset("BIESLUMW")
PREFIXED = re.compile(r"[BIESLUMW]-\S+")
# Near misses such as b-PER, B_PER, PER-B, B and o must not pass as the names of types.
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
    """Convert a sentence's tags to BIO. After a tag that ends an entity, the next one gets B."""
    return tuple(
        f"B{tag[1:]}" if before.startswith(CLOSING_PREFIXES) and continues(before, tag) else tag
        for before, tag in zip(("O", *tags), map(to_bio, tags), strict=False)
    )


def with_a_type(tags: Collection[str]) -> dict[str, str]:
    """Map each bare prefix to a typed tag, as B to B-ENTITY, if a file's tags have no types."""
    prefixes = set(tags) - {"O"}
    is_untyped = prefixes <= PREFIXES and not prefixes.isdisjoint("BIS")
    return {prefix: f"{prefix}-{UNTYPED}" for prefix in prefixes if is_untyped}


def in_usual_spelling(tags: Collection[str]) -> dict[str, str]:
    """Map a file's tags to the form B-PER, if they lack a type or put it first, as PER_B does."""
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
    """Return the name that a numbered tag stands for. Any other tag stays as it is."""
    return names[int(tag)] if tag.isdecimal() and len(tag) < 9 and int(tag) < len(names) else tag


def continues(previous: str, tag: str) -> bool:
    """Return whether `tag` continues the entity of the `previous` tag."""
    return tag.startswith("I-") and previous[2:] == tag[2:]


def find_entities(tags: Sequence[str]) -> list[Entity]:
    """Return the entities in BIO tags. As in seqeval's default mode, a stray I opens an entity."""
    entities: list[Entity] = []
    for index, tag in enumerate(tags):
        if index and continues(tags[index - 1], tag):
            entities[-1] = Entity(entities[-1].start, index + 1, tag[2:])
        elif tag != "O":
            entities.append(Entity(index, index + 1, tag[2:]))
    return entities
