"""Lists the titles (Mr., Lady) and particles (de, von) that are part of a person's name.

Most of the titles are English.
"""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The titles are grouped by kind, because the kind may be all that distinguishes the members of a
# family. For example, Mrs. Lucas, Miss Lucas and Lady Lucas are three people.
MISTER = _words("herr hr m master mister monsieur mr señor senor signor signore sr goodman")
MARRIED = _words(
    "frau goodwife madam madame missis missus mistress mme mrs señora signora sra widow"
)
UNMARRIED = _words("fraulein fräulein mademoiselle miss mlle señorita signorina srta")
NOBLEMEN = _words("baron count don duc duke earl emperor king lord marquis prince sir viscount")
NOBLEWOMEN = _words("baroness countess dame doña duchess empress lady marchioness princess queen")
KINSMEN = _words("brother father grandfather grandpa uncle")
KINSWOMEN = _words("aunt auntie aunty grandma grandmother granny mother sister")
CLERGY = _words("archbishop archdeacon bishop cardinal deacon fr mgr parson pope rev reverend")
RANKS = _words(
    """admiral adm cap'n capt captain chief col colonel commander commodore constable corporal gen
    general inspector lieut lieutenant lt maj major marshal sergeant sgt sheriff squire"""
)
OTHERS = _words(
    """chancellor cousin detective doctor dr farmer gov governor hon judge mayor ms nurse officer
    president prof professor saint sen senator st"""
)
MALE_TITLES = MISTER | NOBLEMEN | KINSMEN | CLERGY
FEMALE_TITLES = MARRIED | UNMARRIED | NOBLEWOMEN | KINSWOMEN | {"ms"}
TITLES = MALE_TITLES | FEMALE_TITLES | RANKS | OTHERS
# A name after one of these titles always refers to a person. The other titles may also begin the
# name of a place or an organisation, such as King Street or General Motors.
PERSONAL_TITLES = _words(
    """aunt capt captain colonel cousin dr herr frau lady lieutenant madame mademoiselle miss mlle
    mme monsieur mr mrs ms professor signor signora sir uncle"""
)
WRITTEN_OUT = {
    "adm": "admiral",
    "cap'n": "captain",
    "capt": "captain",
    "col": "colonel",
    "dr": "doctor",
    "gen": "general",
    "gov": "governor",
    "lieut": "lieutenant",
    "lt": "lieutenant",
    "maj": "major",
    "prof": "professor",
    "rev": "reverend",
    "sen": "senator",
    "sgt": "sergeant",
}

ABBREVIATED_GIVEN_NAMES = {
    "Benj": "Benjamin",
    "Chas": "Charles",
    "Edw": "Edward",
    "Geo": "George",
    "Jas": "James",
    "Jno": "John",
    "Richd": "Richard",
    "Robt": "Robert",
    "Saml": "Samuel",
    "Thos": "Thomas",
    "Wm": "William",
}
JUNIOR, SENIOR = _words("Jr Jun Junior"), _words("Sr Senior")
HONORIFICS = _words("chan ji kun sama san senpai sensei")  # These follow a name, after a hyphen.
PARTICLES = _words("da de del der di du van von")


def is_title(word: str) -> bool:
    return word[0].isupper() and word.lower().removesuffix(".") in TITLES
