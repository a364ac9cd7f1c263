"""Quicker linear layers for x86 CPUs, where they take most of a small model's time.

PyTorch multiplies with MKL, which uses half of a recent AMD core's width. These layers call oneDNN, which it
also ships. They serve inference only. Importing this module imports PyTorch.
"""

import platform
from collections.abc import Callable

import torch
from torch import Tensor, nn

_LARGEST, _ZERO = 127, 128  # Of a signed byte, and where an unsigned one has its zero.
_NO_FUSED_STEP: tuple[object, ...] = ("none", [], "")
_TOLERANCE = 0.05
# oneDNN compiles code for each new number of rows, which takes longer than a few spare rows do.
_ROWS_A_STEP, _ROWS_WARMED = 16, 448


class FloatLinear(nn.Module):
    """The same result, but for rounding."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(inputs, self.weight, self.bias, *_NO_FUSED_STEP)


class Int8Linear(nn.Module):
    """Each token has its own scale, so the rest of its batch does not affect it.

    A transformer's inputs have a few huge, steady values. Their part is worked out once, from the `usual`
    input, and only the difference is rounded. That more than halves the error.

    A CPU without VNNI clips the sum of two products to 16 bits. With trained weights that is rare, and costs
    the reader less than weights of 7 bits would.
    """

    def __init__(self, layer: nn.Linear, usual: Tensor) -> None:
        super().__init__()
        scales = _scales(layer.weight)
        packed = torch.ops.onednn.qlinear_prepack((layer.weight / scales).round().to(torch.int8), None)
        self._weights = (packed, scales.flatten(), torch.zeros(len(scales), dtype=torch.int64))
        self._usual, self._usual_result = usual, layer(usual)

    def forward(self, inputs: Tensor) -> Tensor:
        rest = inputs.flatten(0, -2) - self._usual
        scales, rows = _scales(rest), len(rest)
        rounded = torch.empty(rows + -rows % _ROWS_A_STEP, rest.shape[1], dtype=torch.uint8)
        rounded[:rows] = rest.div_(scales).add_(_ZERO + 0.5)
        products = self._multiply(rounded)[:rows]
        torch.addcmul(self._usual_result, products, scales, out=products)
        return products.unflatten(0, inputs.shape[:-1])

    def warm(self) -> None:
        """For every layer of this one's shape."""
        for rows in range(_ROWS_A_STEP, _ROWS_WARMED + 1, _ROWS_A_STEP):
            self._multiply(torch.zeros(rows, len(self._usual), dtype=torch.uint8))

    def _multiply(self, rounded: Tensor) -> Tensor:
        return torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, _ZERO, *self._weights, None, 1.0, 0, torch.float32, *_NO_FUSED_STEP
        )


@torch.no_grad()
def speed_up(model: nn.Module) -> None:
    """Keep the model's results. On other hardware, it stays as it is."""
    if _works(FloatLinear):
        for name, layer in _layers(model).items():
            model.set_submodule(name, FloatLinear(layer))


@torch.no_grad()
def quantize(model: nn.Module, run_example: Callable[[], object]) -> None:
    """Trade a little precision for speed and memory. `run_example` passes one typical input through the model."""
    if not _works(lambda layer: Int8Linear(layer, torch.zeros(layer.in_features))):
        return
    layers, inputs = _layers(model), {}
    hooks = [
        layer.register_forward_pre_hook(lambda _, given, name=name: inputs.update({name: given[0]}))
        for name, layer in layers.items()
    ]
    run_example()
    for hook in hooks:
        hook.remove()
    by_shape = {}
    for name, tokens in inputs.items():
        by_shape[layers[name].weight.shape] = layer = Int8Linear(layers[name], tokens.flatten(0, -2).mean(0))
        model.set_submodule(name, layer)
    for layer in by_shape.values():
        layer.warm()


def _layers(model: nn.Module) -> dict[str, nn.Linear]:
    return {
        name: layer
        for name, layer in model.named_modules()
        if type(layer) is nn.Linear and layer.weight.is_cpu and layer.weight.dtype == torch.float32
    }


def _works(replace: Callable[[nn.Linear], nn.Module]) -> bool:
    """PyTorch keeps these operators for its own compiler, and another version may change them."""
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return False
    layer, inputs = nn.Linear(64, 16), torch.linspace(-1, 1, 256).reshape(2, 2, 64) ** 5
    layer.weight.copy_(torch.arange(1024).sin().reshape(16, 64) ** 5 / 8)
    try:
        return torch.allclose(replace(layer)(inputs), layer(inputs), atol=_TOLERANCE)
    except (AttributeError, RuntimeError):
        return False


def _scales(rows: Tensor) -> Tensor:
    extreme = torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True))
    return extreme.clamp_(min=1e-8) / _LARGEST
