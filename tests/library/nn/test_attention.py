"""The paper's equations 9 to 18, against arithmetic written out in full."""

import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from argent.nn.attention import Attention
from argent.nn.rope import Rope

WIDTH, HEADS, D = 10, 2, 12
SCALE, BASE = 3.0, 10_000.0


def theta(position, scale=SCALE, width=D):
    """Equations 16 and 17 as a matrix. Each axis turns its own share of the channel pairs."""
    pairs, matrix = width // (2 * len(position)), np.eye(width)
    for axis, x in enumerate(position):
        for level in range(pairs):
            angle = scale * x * BASE ** (-2 * level / (2 * pairs))
            i, j = axis * pairs + level, axis * pairs + level + width // 2
            matrix[[i, i, j, j], [i, j, i, j]] = (
                math.cos(angle), -math.sin(angle), math.sin(angle), math.cos(angle),
            )  # fmt: skip
    return matrix


def normalised(rows):
    return (rows - rows.mean(1, keepdims=True)) / np.sqrt(rows.var(1, keepdims=True) + 1e-5)


def by_hand(kind, layer, stream, at, tokens, places):
    def turned(rows, positions):
        return np.array([theta(x) @ row for row, x in zip(rows, positions, strict=True)])

    heads = []
    for head in range(HEADS):
        q, k, v = (
            source @ part.weight.detach().numpy()[head * D : (head + 1) * D].T
            for source, part in (
                (stream, layer.queries),
                (tokens, layer.keys),
                (tokens, layer.values),
            )
        )
        if kind == "softmax":
            scores = np.exp(turned(q, at) @ turned(k, places).T / math.sqrt(D))
            heads.append(scores / scores.sum(1, keepdims=True) @ v)
        elif kind == "fourier":
            heads.append((turned(normalised(q), at) @ turned(normalised(k), places).T) @ v / len(k))
        else:
            heads.append(turned(q, at) @ (turned(normalised(k), places).T @ normalised(v)) / len(k))
    return (
        np.hstack(heads) @ layer.output.weight.detach().numpy().T
        + layer.output.bias.detach().numpy()
    )


@pytest.mark.parametrize("kind", ["softmax", "fourier", "galerkin"])
@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("cross", [False, True], ids=["self", "cross"])
def test_attention_is_the_papers(kind, dimension, cross):
    torch.manual_seed(0)
    layer, rope = Attention(kind, WIDTH, HEADS, D), Rope(dimension, D, SCALE, BASE)
    for part in (layer.queries, layer.keys, layer.values):
        torch.nn.init.normal_(part.weight, std=0.4)
    stream, at = torch.randn(1, 5, WIDTH), torch.rand(1, 5, dimension)
    tokens, places = (
        (torch.randn(1, 7, WIDTH), torch.rand(1, 7, dimension)) if cross else (stream, at)
    )
    summary = layer.summarise(tokens, torch.ones(tokens.shape[:2], dtype=torch.bool), rope(places))
    expected = by_hand(kind, layer, *(t[0].double().numpy() for t in (stream, at, tokens, places)))
    np.testing.assert_allclose(layer(stream, summary, rope(at))[0].detach(), expected, atol=1e-5)


coordinates = st.lists(st.floats(-2, 2), min_size=3, max_size=3)


@given(coordinates, coordinates, coordinates, st.sampled_from([2, 3]), st.sampled_from([12, 16]))
def test_rope_sees_only_offsets(first, second, shift, dimension, width):
    torch.manual_seed(0)
    rope, (q, k) = Rope(dimension, width, SCALE, BASE), torch.randn(2, 1, 1, 1, width)
    a, b, shift = (torch.tensor([[p[:dimension]]]) for p in (first, second, shift))

    def score(a, b):
        return float((rope(a)(q) * rope(b)(k)).sum())

    assert score(a + shift, b + shift) == pytest.approx(score(a, b), abs=1e-4)
    offset = theta((b - a).flatten().tolist(), width=width)
    assert score(a, b) == pytest.approx(
        q.flatten().numpy() @ offset @ k.flatten().numpy(), abs=1e-4
    )


def test_mixed_precision_leaves_rope_angles_whole():
    rope, positions = Rope(2, 128, 4096.0, BASE), torch.rand(1, 9, 2)
    with torch.autocast("cpu", torch.bfloat16):
        mixed = rope(positions)
    assert torch.equal(mixed.cos, rope(positions).cos)
