"""Loads, trains and runs models. All the code that imports torch or transformers is here."""

import os

# By default, torch and its CPU library oneDNN each cache a kernel for the last 1,024 tensor shapes.
# Batches seldom repeat a shape, and those caches add up to 1.2 GB to a base-size training.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
os.environ.setdefault("LRU_CACHE_CAPACITY", "32")

# Training on a GPU would otherwise fetch a kernel from the Hugging Face hub. The version of that
# code is not pinned, and fetching it crashes a job that is offline.
os.environ["USE_HUB_KERNELS"] = "NO"
# For weights in a .bin file, transformers would otherwise ask a conversion service to open a pull
# request on the hub.
os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
