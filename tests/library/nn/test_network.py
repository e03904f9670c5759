from dataclasses import replace
from itertools import product

import pytest
import torch
from torch.testing import assert_close

from argent.nn import PRESETS, Network, Points, Signature
from argent.nn.folded import fold

TRUNKS, KINDS = ("cross", "self", "hybrid"), ("galerkin", "fourier", "softmax")
every_variant = pytest.mark.parametrize(
    ("trunk", "attention"), [*product(TRUNKS, KINDS), ("point-deeponet", "galerkin")]
)


def build(preset="fast", dimension=2, branches=(2,), **changes):
    """Small, and with weights large enough that every path matters."""
    torch.manual_seed(1)
    small = {"width": 16, "heads": 2, "head_width": 12, "hidden": 24, "rope_scales": (5.0, 3.0)}
    network = Network(
        Signature(dimension, 4, 3, branches), replace(PRESETS[preset], **small | changes)
    )
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.25)
    for name, buffer in network.named_buffers(recurse=False):
        buffer.uniform_(*((0.5, 2) if "spread" in name else (-1, 1)))
    return network.requires_grad_(False)


def points(count, dimension=2):
    real = torch.ones(1, count, dtype=torch.bool)
    return Points(torch.rand(1, count, dimension), torch.randn(1, count, 4), real)


def pick(some, index):
    return Points(*(part[:, index] for part in some))


def design(network):
    dimension = network.signature.dimension
    inputs = [torch.randn(1, size) for size in network.signature.branches]
    return points(11, dimension), points(17, dimension), torch.arange(17)[None] % 3 > 0, inputs


@every_variant
def test_point_order_changes_nothing(trunk, attention):
    network = build(trunk=trunk, attention=attention)
    queries, cloud, inside, inputs = design(network)
    q, c = torch.randperm(11), torch.randperm(17)
    shuffled = network(pick(queries, q), pick(cloud, c), inside[:, c], inputs)
    assert_close(shuffled, network(queries, cloud, inside, inputs)[:, q], atol=1e-4, rtol=1e-4)


@every_variant
@pytest.mark.parametrize("context", ["cloud", "queries"])
def test_padding_changes_nothing(trunk, attention, context):
    network = build(trunk=trunk, attention=attention, context=context)
    queries, cloud, inside, inputs = design(network)

    def padded(some):
        junk = points(5)
        junk = Points(junk.positions, junk.features * 1e3, ~junk.real)
        return Points(*(torch.cat(pair, dim=1) for pair in zip(some, junk, strict=True)))

    wide = torch.cat([inside, torch.ones(1, 5, dtype=torch.bool)], dim=1)
    found = network(padded(queries), padded(cloud), wide, inputs)[:, :11]
    assert_close(found, network(queries, cloud, inside, inputs), atol=1e-4, rtol=1e-4)


@every_variant
def test_a_value_depends_on_the_shape_but_not_on_other_queries(trunk, attention):
    network = build(trunk=trunk, attention=attention)
    queries, cloud, inside, inputs = design(network)
    whole = network(queries, cloud, inside, inputs)
    assert_close(
        network(pick(queries, [4]), cloud, inside, inputs), whole[:, [4]], atol=1e-4, rtol=1e-4
    )
    assert not torch.allclose(network(queries, points(17), inside, inputs), whole, atol=1e-3)


@pytest.mark.parametrize("trunk", ["self", "hybrid"])
def test_the_papers_self_attention_reads_its_queries(trunk):
    network = build(trunk=trunk, context="queries")
    queries, cloud, inside, inputs = design(network)
    alone = network(pick(queries, [4, 5]), cloud, inside, inputs)
    assert not torch.allclose(alone, network(queries, cloud, inside, inputs)[:, [4, 5]], atol=1e-3)


@every_variant
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"preset": "paper"},
        {"dimension": 3, "branches": (), "query_distance": False},
        {"preset": "paper", "branches": (1, 5), "per_field": False, "layers": 3},
    ],
)
def test_the_tuned_path_equals_the_plain_one(trunk, attention, options):
    network = build(trunk=trunk, attention=attention, **options)
    queries, cloud, inside, inputs = design(network)
    query = fold(network, network.encode(cloud, cloud._replace(real=inside), inputs))
    plain = network(queries, cloud, inside, inputs)[0]
    assert_close(query(queries.positions[0], queries.features[0]), plain, atol=1e-4, rtol=1e-4)


def test_branches_multiply_as_in_mionet():
    network = build(branches=(2, 3), modulated=False)
    network.output_mean.zero_()
    case = design(network)
    before = network(*case)
    for factor, branch in zip((2, 5), network.operators[0].branches, strict=True):
        for parameter in branch.last.parameters():
            parameter *= factor
    assert_close(network(*case), 10 * before, atol=1e-4, rtol=1e-4)


def test_queries_can_go_without_their_distance_but_the_cloud_keeps_it():
    network = build(query_distance=False)
    queries, cloud, inside, inputs = design(network)
    before = network(queries, cloud, inside, inputs)
    queries.features[..., 0] += 1
    assert_close(network(queries, cloud, inside, inputs), before)
    cloud.features[..., 0] += 1
    assert not torch.allclose(network(queries, cloud, inside, inputs), before, atol=1e-3)


def test_one_network_per_field_shares_nothing():
    network = build(per_field=True)
    case = design(network)
    before = network(*case)
    for parameter in network.operators[1].parameters():
        parameter += 0.1
    assert (network(*case) != before).any(dim=1).tolist() == [[False, True, False]]


@pytest.mark.parametrize(("width", "millions"), [(128, 0.87), (72, 0.28)])
def test_the_paper_preset_has_the_papers_parameter_count(width, millions):
    architecture = replace(PRESETS["paper"], width=width, head_width=width, hidden=width)
    network = Network(Signature(2, 3, 1, (2,)), architecture)
    assert sum(p.numel() for p in network.parameters()) / 1e6 == pytest.approx(millions, abs=0.01)
