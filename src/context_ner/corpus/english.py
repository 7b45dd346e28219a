"""Lists of English words."""

# They are never names.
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
# Their full stop ends no sentence.
ABBREVIATED_TITLES = frozenset(
    """Adm Capt Col Dr Fr Gen Gov Hon Hr Lieut Lt M MM Maj Messrs Mgr Mlle Mme Mr Mrs Ms Prof Rev
    Sen Sgt Sr Sra Srta St""".split()  # noqa: SIM905
)
