import re
from random import Random

import pytest

from context_ner.corpus.tags import Entity
from context_ner.names.grouping import group_names
from context_ner.names.spans import whole_names
from context_ner.names.usage import Naming, find_usage

ROLES = {"Count", "Doctor", "Captain", "King"}


def cast(story):
    """The groups of names in a story that has them in brackets, and a slash after each sentence."""
    text, namings = [], []
    for number, sentence in enumerate(story.split("/")):
        words = []
        for name, word in re.findall(r"\[(.*?)\]|(\S+)", sentence):
            if name:
                span = Entity(len(words), len(words) + len(name.split()), "PER")
                namings.append(Naming(name, number, span, name in ROLES))
            words += (name or word).split()
        text.append(words)
    characters = group_names(find_usage(text, namings))
    groups = {c: sorted(n for n in characters if characters[n] == c) for c in characters.values()}
    assert all(character in names for character, names in groups.items())
    return sorted(" = ".join(names) for names in groups.values())


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        (
            "[Mr. Hale] / [Mrs. Hale] / [Miss Hale] / [Hale]",
            ["Hale = Mr. Hale", "Miss Hale", "Mrs. Hale"],
        ),
        (
            "[Margaret Hale] her / [Maggie] / [Margaret] she / [Miss Hale] / [Mr. Hale]",
            ["Maggie = Margaret = Margaret Hale = Miss Hale", "Mr. Hale"],
        ),
        ("[Wm. Reed] / [William Reed] / [Mr Reed]", ["Mr Reed = William Reed = Wm. Reed"]),
        (
            "[Sir Thomas Reed] / [Tom Reed] / [Sir Thomas]",
            ["Sir Thomas = Sir Thomas Reed", "Tom Reed"],
        ),
        ("[Mr. John Reed] / [Mrs. John Reed] / [John]", ["John = Mr. John Reed", "Mrs. John Reed"]),
        ("[Mr. Thomas Reed] / [Tom] left", ["Mr. Thomas Reed = Tom"]),
        (
            "[Tam Reed] / [Mr. Reed] / [Mrs. Reed]" + " / [Tam]" * 4,
            ["Mr. Reed", "Mrs. Reed", "Tam = Tam Reed"],
        ),
        ("[Mr. Reed] / " * 10 + "[Mr. John Reed] / " * 2, ["Mr. John Reed", "Mr. Reed"]),
        ("[Mr. John Reed] / " * 2 + "[Mr. Reed] / " * 10, ["Mr. John Reed = Mr. Reed"]),
        (
            "[Kitty] / [Catherine]" + " /" * 20 + "[Lady Catherine Vell]",
            ["Catherine = Kitty", "Lady Catherine Vell"],
        ),
        ("[Elizabeth] she / [Lizzy] told him he / " * 2, ["Elizabeth = Lizzy"]),
        ("[Old Billy] / [Billy]", ["Billy = Old Billy"]),
        ("[Long Hugh Reed] / [Hugh Reed]", ["Hugh Reed = Long Hugh Reed"]),
        ("[Cap'n Reed] / [Captain Reed] / [Reed]", ["Cap'n Reed = Captain Reed = Reed"]),
        ("[Hugh Reed] / " * 3 + " /" * 20 + "[King Hugh]", ["Hugh Reed", "King Hugh"]),
        ("[Tanaka-san] / [Tanaka]", ["Tanaka = Tanaka-san"]),
        (
            "[Tam Reed, Sr.] / [Tam Reed] / [Tam Reed, Jr.]",
            ["Tam Reed = Tam Reed, Sr.", "Tam Reed, Jr."],
        ),
        ("[Tam Reed] / [Tam Reed Jr]", ["Tam Reed", "Tam Reed Jr"]),
        (
            "[Lady Anne de Vell] / [Lady Anne] / [Miss de Vell]",
            ["Lady Anne = Lady Anne de Vell", "Miss de Vell"],
        ),
        ("[Tam Reed] / " + "[Tam] and [Mr. Reed] rode / " * 4, ["Mr. Reed", "Tam = Tam Reed"]),
        ("[Mr. Reed] / the [Reeds] / at [Vell] / in [Vell] / [Sir] / [God]", ["Mr. Reed"]),
    ],
)
def test_who_is_who(story, expected):
    assert cast(story) == expected


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        pytest.param(
            "[Count Vell] came / [Vell] sat / " + "the [Count] smiled / " * 12,
            ["Count = Count Vell = Vell"],
            id="a title joins its one bearer",
        ),
        pytest.param(
            "[Dr. Reed] came / [Mr. Hale] / " + "the [Doctor] nodded / " * 3,
            ["Doctor = Dr. Reed", "Mr. Hale"],
            id="also if the name has it short",
        ),
        pytest.param(
            "[Captain Reed] / [Captain Hale] / " * 3 + "the [Captain] nodded / " * 3,
            ["Captain", "Captain Hale", "Captain Reed"],
            id="but not one of two bearers",
        ),
        pytest.param(
            "[King Olaf] / " + "the [King] spoke / " * 30,
            ["King", "King Olaf"],
            id="nor a bearer who is hardly mentioned",
        ),
        pytest.param(
            "[Nora Reed] died , and he wept / " * 3 + "[Captain Reed] / " * 4,
            ["Captain Reed", "Nora Reed"],
            id="a title never joins the other sex",
        ),
        pytest.param(
            "[Ned Reed] drowned / " + "[Mr. Reed] / " * 25,
            ["Mr. Reed", "Ned Reed"],
            id="a frequent name does not join a passing one",
        ),
        pytest.param(
            "[Ned Reed] / [Hugh Reed] / " * 3 + "[Mr. Reed] / " * 12,
            ["Hugh Reed", "Mr. Reed", "Ned Reed"],
            id="nor one of two sons",
        ),
        pytest.param(
            "[Captain Hugh Reed] / [Hugh Reed] / " * 2 + "[Sir Hugh] / " + "[Captain Reed] / " * 20,
            ["Captain Hugh Reed = Captain Reed = Hugh Reed = Sir Hugh"],
            id="one stray title splits nobody",
        ),
        pytest.param(
            "[Hugh Reed] / " * 5 + "[Hugh Hale] / " * 2 + "[Hugh] / " * 15,
            ["Hugh", "Hugh Hale", "Hugh Reed"],
            id="a name that fits two stays apart",
        ),
        pytest.param(
            "[Hugh Reed] / [Mrs. Hugh Reed] / " + "[Mr. Reed] met [Hugh Reed] / [Mrs. Reed] / " * 4,
            ["Hugh Reed", "Mr. Reed", "Mrs. Hugh Reed", "Mrs. Reed"],
            id="a mother is not her son's wife",
        ),
        pytest.param(
            "[Edmund Hugh Reed] / [Sir Hugh Reed] / [Sir Hugh] / [Sir Edmund]",
            ["Edmund Hugh Reed = Sir Edmund", "Sir Hugh = Sir Hugh Reed"],
            id="different first names are different people",
        ),
    ],
)
def test_a_wrong_merge_is_worse_than_a_split(story, expected):
    assert cast(story) == expected


def test_no_character_is_called_by_an_endearment():
    spellings = ["Hale"] * 5 + ["Poor Hale"] * 2
    text = [spelling.split() for spelling in spellings]
    namings = [Naming(s, n, Entity(0, len(text[n]), "PER")) for n, s in enumerate(spellings)]
    assert group_names(find_usage(text, namings)) == {"Hale": "Hale", "Poor Hale": "Hale"}


def test_one_wrong_span_joins_no_two_characters():
    story = "[Orla] left / [Tam] ran / [Orla] saw [Tam] / " * 20 + "[Orla Tam]"
    assert not any({"Orla", "Tam"} <= set(group.split(" = ")) for group in cast(story))


def test_any_names_are_grouped_and_so_is_a_long_list():
    rng = Random(0)
    words = [
        "Mr.",
        "Miss",
        "Sir",
        "de",
        "St.",
        "J.",
        "Jr",
        ".",
        "Ann",
        "Annie",
        "Reed",
        "Reeds",
        "王",
    ]
    for _ in range(200):
        names = {" ".join(rng.choices(words, k=rng.randint(1, 4))) for _ in range(8)}
        groups = cast(" / ".join(f"said [{name}]" for name in sorted(names) * rng.randint(1, 3)))
        assert {name for group in groups for name in group.split(" = ")} <= names
    assert len(cast(" , ".join(f"[Ann{n} Reed]" for n in range(3000)))) == 3000


@pytest.mark.parametrize(
    ("sentence", "entities", "expected"),
    [
        ("the Rev. Mr. Hale", [(3, 4, "PER")], [("Rev. Mr. Hale", "PER", "Hale")]),
        ("Mr . Hale", [(0, 1, "PER"), (2, 3, "PER")], [("Mr . Hale", "PER", "Hale")]),
        ("Mrs. Vell", [(1, 2, "LOC")], [("Mrs. Vell", "PER", "Vell")]),
        ("in King Street", [(1, 3, "LOC")], [("King Street", "LOC", "King Street")]),
        ("my aunt Ann", [(2, 3, "PER")], [("Ann", "PER", "Ann")]),
        ("Lady Ann de Vell", [(1, 2, "PER"), (3, 4, "PER")], [("Lady Ann de Vell", "PER", "Vell")]),
        ("the Earl of Vell", [(3, 4, "LOC")], [("Earl of Vell", "PER", "Vell")]),
        ("Orla the Bold", [(0, 1, "PER"), (2, 3, "MISC")], [("Orla the Bold", "PER", "Orla")]),
        ("Tam Reed , Sr. , came", [(0, 2, "PER")], [("Tam Reed , Sr.", "PER", "Tam Reed")]),
        ("the Colonel and Mrs. Hale", [(4, 5, "PER")], [("Mrs. Hale", "PER", "Hale")]),
    ],
)
def test_a_title_belongs_to_its_name(sentence, entities, expected):
    words = sentence.split()
    names = whole_names(words, [Entity(*entity) for entity in entities], "PER")
    assert [
        (" ".join(words[s.start : s.end]), s.type, " ".join(words[own.start : own.end]))
        for s, own, _ in names
    ] == expected


@pytest.mark.parametrize("spans", [[(3, 4)], [(0, 4)], [(0, 1), (2, 4)]])
def test_a_couple_is_two_names(spans):
    words = ["Mr.", "and", "Mrs.", "Hale", "came"]
    names = whole_names(words, [Entity(*span, "PER") for span in spans], "PER")
    spelled = [" ".join(words[n] for n in (*name.span.indices, *name.shared)) for name in names]
    assert spelled == ["Mr. Hale", "Mrs. Hale"]
