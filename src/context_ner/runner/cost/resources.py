"""The memory and time that each rule asks for. docs/performance.md has the measurements."""

import math

from context_ner.runner.cost.workload import CorpusSize, EncoderSize, Work

MARGIN = 1.3  # on measured memory
SLOWNESS = 3  # how much slower than the measured machine a cluster's may be
SPARE_MINUTES = 10  # for downloading, and for starting Python from a shared disk

# MB for the program, MB for each million words, and seconds for each million words.
SMALL_RULES = {
    "download_corpus": (40, 0, 0),
    "download_encoder": (2000, 0, 0),
    "download_tagger": (200, 360, 15),
    "flag": (50, 400, 25),
    "correct": (40, 400, 20),
    "write_sheet": (40, 600, 30),
    "score_correction": (200, 600, 300),
    "split": (40, 420, 17),
    "make_folds": (40, 140, 2),
    "tag_parts_of_speech": (210, 250, 60),
    "retrieve": (50, 350, 25),
    "score": (220, 400, 20),
    "summarise": (90, 50, 5),
    "plot": (230, 140, 4),
    "write_report": (300, 2000, 100),
}

CPU_OPERATIONS_PER_SECOND = 50e9
# No GPU was measured. This is about what the published runs reached on an RTX 2080 Ti.
GPU_OPERATIONS_PER_SECOND = 2e12
CUDA_LIBRARIES_MB = 2500


def small_memory(rule: str, corpus: CorpusSize) -> int:
    program, per_million, _ = SMALL_RULES[rule]
    return math.ceil(MARGIN * (program + per_million * corpus.words / 1e6))


def small_minutes(rule: str, corpus: CorpusSize) -> int:
    return _minutes(SMALL_RULES[rule][2] * corpus.words / 1e6)


def model_memory(work: Work, encoder: EncoderSize, corpus: CorpusSize, on_gpu: bool) -> int:
    megabytes = 550 + encoder.megabytes + 400 * corpus.words / 1e6
    if work.trained:
        # Gradients and the optimiser's two moments, and the activations of two passes.
        megabytes += 3 * encoder.megabytes + 0.26 * encoder.layers * encoder.width
    return math.ceil(MARGIN * megabytes + on_gpu * CUDA_LIBRARIES_MB)


def model_minutes(work: Work, encoder: EncoderSize, _corpus: CorpusSize, on_gpu: bool) -> int:
    return _minutes(seconds(work, encoder, on_gpu))


def seconds(work: Work, encoder: EncoderSize, on_gpu: bool) -> float:
    rate = GPU_OPERATIONS_PER_SECOND if on_gpu else CPU_OPERATIONS_PER_SECOND
    return work.operations(encoder) / rate


def _minutes(measured_seconds: float) -> int:
    return SPARE_MINUTES + math.ceil(SLOWNESS * measured_seconds / 60)
