"""The costly steps of a study, whose results the store keeps. None imports torch until it runs."""
