"""Everything that imports torch or transformers."""

import os

# oneDNN and torch each keep a kernel for the last 1,024 shapes. Batches seldom repeat a shape, and
# so many kernels cost a base-size training up to 1.2 GB.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
os.environ.setdefault("LRU_CACHE_CAPACITY", "32")

# Training on a GPU would fetch a kernel from the hub: unpinned code, and a crash when offline.
os.environ["USE_HUB_KERNELS"] = "NO"
# For weights in a .bin file, transformers would ask a service to open a pull request on the hub.
os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
