"""The quicker layers, against PyTorch's own."""

import platform

import pytest
import torch
from torch import nn

from index_store import linear

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="other CPUs keep PyTorch's layers")


@pytest.fixture
def model():
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(96, 200, bias=False), nn.GELU(), nn.Sequential(nn.Linear(200, 40)))
    for parameter in model.parameters():  # Like trained weights: few are near the largest.
        nn.init.normal_(parameter, std=0.05).data[..., 0] = 0.3
    return model


def tokens(*shape):
    """Like a transformer's: one value of each is huge, and much the same in all."""
    return torch.randn(*shape, 96) + 60 * torch.eye(96)[7]


def error(found, expected):
    return float((found - expected).std() / expected.std(dim=-2).mean())


@torch.inference_mode()
def test_float_layers_keep_the_result(model):
    inputs = tokens(3, 17)
    expected = model(inputs)
    linear.speed_up(model)
    assert not any(isinstance(layer, nn.Linear) for layer in model.modules())
    assert error(model(inputs), expected) < 1e-4


@torch.inference_mode()
def test_int8_layers_stay_close_despite_a_huge_input(model):
    inputs = tokens(3, 17)
    expected = model(inputs)
    linear.quantize(model, lambda: model(tokens(1, 50)))
    assert not list(model.parameters())
    assert 0 < error(model(inputs), expected) < 0.04


@torch.inference_mode()
def test_an_int8_result_does_not_depend_on_the_rest_of_the_batch(model):
    linear.quantize(model, lambda: model(tokens(1, 50)))
    inputs = tokens(2, 9)
    inputs[1] *= 100
    assert torch.allclose(model(inputs)[0], model(inputs[:1])[0], atol=1e-3)


@pytest.mark.parametrize(
    "forward", [lambda self, inputs: torch.ops.onednn.renamed(inputs), lambda *_: torch.ones(16)]
)
def test_layers_stay_if_pytorch_has_changed_its_operators(model, monkeypatch, forward):
    monkeypatch.setattr(linear.FloatLinear, "forward", forward)
    monkeypatch.setattr(linear.Int8Linear, "forward", forward)
    before = list(model.modules())
    linear.speed_up(model)
    linear.quantize(model, lambda: model(tokens(1, 50)))
    assert list(model.modules()) == before
