"""Trains the model in argv[1] for a step on fake CUDA tensors: a device and a shape, no values.

A torch without CUDA cannot differentiate such tensors, so the gradients are zeros. The backward
pass is tested on the meta device, in test_fast_path.py.
"""

import sys

import context_ner.model  # noqa: F401  # first, as in a job

# isort: split
import torch
from torch._subclasses import FakeTensorMode
from torch.overrides import TorchFunctionMode

from context_ner.model import network
from context_ner.model.encoder import Encoder
from context_ner.model.fast import forward
from context_ner.model.training_loop import backpropagate, make_optimizer
from context_ner.prediction.inputs import build_inputs


def on(device, tensor):
    return torch.empty(tensor.shape, dtype=tensor.dtype, device=device)


class WithoutCuda(TorchFunctionMode):
    def __torch_function__(self, function, _types, arguments=(), options=None):
        if function is torch.Tensor.backward:
            for weights in encoder.model.parameters():
                weights.grad = torch.zeros_like(weights)
            return None
        if function is torch.Tensor.__getitem__:  # it would ask the driver for the current card
            return on(arguments[0].device, function(on("meta", arguments[0]), *arguments[1:]))
        return function(*arguments, **options or {})


encoder = Encoder(sys.argv[1], ["O", "B-PER"])
inputs = build_inputs([encoder.split_into_pieces(["Orla"], ["B-PER"])], 0, (), encoder.frame)
network.send = lambda array, device: on(device, torch.from_numpy(array.copy()))
forward.uses_bfloat16 = lambda _: False
with FakeTensorMode(allow_non_fake_inputs=True), WithoutCuda(), torch.no_grad():
    for module in encoder.model.modules():
        for name, weights in list(module.named_parameters(recurse=False)):
            setattr(module, name, torch.nn.Parameter(on("cuda:0", weights)))
        for name, buffer in list(module.named_buffers(recurse=False)):
            setattr(module, name, on("cuda:0", buffer))
    encoder.model.train()
    loss = backpropagate(encoder, inputs, seed=0)
    make_optimizer(encoder).step()
    encoder.model.eval()
print(loss.device)
