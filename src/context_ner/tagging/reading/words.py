"""English words that are never names, for where a text is too short to show it."""

FUNCTION_WORDS = frozenset(
    """a about after again all also although am an and another any are as at be because been before
    both but by can could did do does each even every for from had has have he her here hers him his
    how however i if in indeed into is it its just let me more most must my neither never no nor not
    nothing now of oh on once one only or our out over perhaps shall she should since so some still
    such than that the their them then there these they this those though through thus to too under
    until up upon us was we well were what when where whether which while who whom whose why with
    without would yes yet you your
    """.split()  # noqa: SIM905
)
