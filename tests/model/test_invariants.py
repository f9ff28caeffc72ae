import math

import pytest
import torch
from torch.distributions import Normal, kl_divergence
from torch.testing import assert_close

from v2l_lite.model.batch import Batch, pack
from v2l_lite.model.encoder import aggregate
from v2l_lite.model.fusion import PERCEPTIONS
from v2l_lite.model.gaussian import Gaussian, kl
from v2l_lite.model.losses import LossWeights, intra_loss, loss_terms
from v2l_lite.model.network import V2L, joint_posterior
from v2l_lite.model.perturbation import draw_shifts, perturb, shifted_sources

WIDTHS = [3, 7, 2, 5]


def case(perception="active", **options):
    torch.manual_seed(0)
    mask = torch.rand(16, 4) < 0.5
    mask[torch.arange(16), torch.arange(16) % 4] = True
    labels = torch.randint(2, (16, 3)).float().where(torch.rand(16, 3) < 0.6, torch.nan)
    network = V2L(WIDTHS, 3, 6, 8, perception=PERCEPTIONS[perception], **options)
    return network, [torch.randn(16, w) for w in WIDTHS], mask, labels


def step(network, views, mask, labels):
    torch.manual_seed(1)
    batch = Batch.from_dense(views, mask)
    out = network(batch)
    return out, loss_terms(network, out, batch, labels)


def moved(network, loss):
    network.zero_grad()
    loss.backward()
    return {
        name: p.grad.clone() for name, p in network.named_parameters() if p.grad is not None and p.grad.any()
    }


@pytest.mark.parametrize("junk", [torch.nan, torch.inf, 1e30])
def test_a_masked_view_changes_no_output_and_no_gradient(junk):
    network, views, mask, labels = case()
    results = []
    for given in (views, [x.where(mask[:, [v]], junk) for v, x in enumerate(views)]):
        out, terms = step(network, given, mask, labels)
        results.append((out.logits, out.relevance, tuple(terms), moved(network, terms.total(LossWeights()))))
    assert_close(*results, rtol=0, atol=0)


@pytest.mark.parametrize("perception", PERCEPTIONS)
def test_relevance_sums_to_one_and_is_exactly_zero_on_missing_views(perception):
    network, views, mask, labels = case(perception)
    relevance = step(network, views, mask, labels)[0].relevance
    assert_close(relevance.sum(-1), torch.ones(16, 3))
    assert (relevance.mT[~mask] == 0).all() and (relevance.mT[mask] > 0).all()


@pytest.mark.parametrize("perception", ["active", "label_aware", "static"])
def test_relevance_loss_moves_the_perception_network_only(perception):
    network, *data = case(perception)
    names = moved(network, step(network, *data)[1].rele)
    assert set(names) == {f"perception.{name}" for name, _ in network.perception.named_parameters()}


@pytest.mark.parametrize("perception", PERCEPTIONS)
@pytest.mark.parametrize("options", [{}, {"decode_from": "joint", "head_rank": 4}])
def test_every_parameter_gets_a_gradient(perception, options):
    network, *data = case(perception, **options)
    names = moved(network, step(network, *data)[1].total(LossWeights()))
    assert set(names) == {name for name, _ in network.named_parameters()}


def test_a_batch_without_a_known_label_has_no_supervised_loss():
    network, views, mask, labels = case()
    terms = step(network, views, mask, labels * torch.nan)[1]
    assert terms.cls == 0 and terms.rele == 0
    assert all(g.isfinite().all() for g in moved(network, terms.total(LossWeights())).values())


def test_rows_with_one_view_add_nothing_to_the_cross_view_terms():
    network, views, _, labels = case()
    terms = step(network, views, torch.eye(4).bool().repeat(4, 1), labels)[1]
    assert terms.consis == 0 and terms.cross == 0


def test_perturbation_moves_every_proposal_and_keeps_the_joint_posterior():
    network, views, mask, labels = case()
    out, shifts = step(network, views, mask, labels)[0], draw_shifts(mask)
    stays = shifted_sources(mask, shifts) == torch.arange(4)[:, None]
    assert (pack(stays, mask) == pack((mask.sum(1) == 1)[:, None, None].expand(-1, 4, 4), mask)).all()
    joint = joint_posterior(aggregate(perturb(out.proposals, mask, shifts)), mask)
    assert_close((joint.mean, joint.var), (out.joint.mean, out.joint.var))


def test_kl_matches_torch():
    torch.manual_seed(0)
    p, q = (Gaussian(torch.randn(5, 3), torch.rand(5, 3) + 0.1) for _ in range(2))
    assert_close(kl(p, q), kl_divergence(Normal(p.mean, p.var.sqrt()), Normal(q.mean, q.var.sqrt())).mean(1))


def test_intra_loss_reaches_its_floor_for_equal_sharp_proposals():
    proposals = Gaussian(torch.zeros(2, 6, 3), torch.full((2, 6, 3), 1e-5))
    floor = (math.log(6) + 1 / 6 - 1) / 2
    assert intra_loss(aggregate(proposals), proposals).item() == pytest.approx(floor, abs=1e-4)
