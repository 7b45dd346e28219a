"""Loads, trains and runs models. All the code that imports torch or transformers is here."""

import os

# By default, torch and its CPU library oneDNN each cache a kernel for each of the last 1,024 tensor
# shapes. Our batches seldom repeat a shape, so those caches help little. At their default size,
# they would take up to 1.2 GB of extra memory when a model of the size of BERT-base trains.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
os.environ.setdefault("LRU_CACHE_CAPACITY", "32")

# Without this setting, training on a GPU would download a kernel from the Hugging Face hub. The
# kernel's version is not pinned, and the download crashes a job that has no internet access.
os.environ["USE_HUB_KERNELS"] = "NO"
# Without this setting, loading weights from a .bin file would make transformers ask an online
# service to convert them to safetensors. That service opens a pull request on the hub.
os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
