"""Titles, which are part of a person's name. They are English, with a few others."""

TITLES = frozenset(
    """admiral archbishop aunt auntie baron baroness bishop brother capt captain cardinal chancellor
    chief col colonel commander constable corporal count countess cousin dame detective doctor don
    dr duc duchess duke earl emperor empress farmer father frau general goodman goodwife governor
    grandfather grandmother granny herr inspector judge king lady lieutenant lord lt m madam madame
    mademoiselle major marquis marshal master mayor miss mister mistress mlle mme monsieur mother
    mr mrs ms nurse officer pope president prince princess prof professor queen rev reverend saint
    senator sergeant sgt sheriff signor sir sister squire st uncle viscount widow
    """.split()  # noqa: SIM905
)
# Those whose full stop ends no sentence.
ABBREVIATED_TITLES = frozenset(
    [
        "Capt",
        "Col",
        "Dr",
        "Fr",
        "Gen",
        "Hon",
        "Hr",
        "Lieut",
        "Lt",
        "M",
        "MM",
        "Maj",
        "Messrs",
        "Mgr",
        "Mlle",
        "Mme",
        "Mr",
        "Mrs",
        "Ms",
        "Prof",
        "Rev",
        "Sgt",
        "Sr",
        "Sra",
        "Srta",
        "St",
    ]
)


def is_title(word: str) -> bool:
    return word[0].isupper() and word.lower() in TITLES
