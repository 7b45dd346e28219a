"""Everything that imports torch or transformers."""

import os

# oneDNN and torch each keep a kernel for the last 1,024 shapes. Batches seldom repeat a shape, and
# so many kernels cost a base-size training up to 1.2 GB.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
os.environ.setdefault("LRU_CACHE_CAPACITY", "32")
