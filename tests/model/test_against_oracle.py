import oracle
import pytest
import torch
from torch.testing import assert_close

from v2l_lite.model.batch import Batch, unpack
from v2l_lite.model.fusion import PERCEPTIONS
from v2l_lite.model.losses import LossWeights, loss_terms
from v2l_lite.model.network import V2L
from v2l_lite.model.perturbation import draw_shifts


def gradients(loss, network):
    parameters = list(network.parameters())
    if not loss.requires_grad:
        return [torch.zeros_like(p) for p in parameters]
    return torch.autograd.grad(loss, parameters, retain_graph=True, materialize_grads=True)


@pytest.mark.parametrize("seed", range(12))
def test_every_value_loss_and_gradient(seed):
    torch.manual_seed(seed)
    n, m, c, d = 6, (3, 4, 1, 2, 5)[seed % 5], 3, 4
    widths = torch.randint(1, 8, (m,)).tolist()
    network = V2L(
        widths,
        c,
        d,
        5,
        omega=(0.5, 0.3, 1, 0, 0.8, 0.5)[seed % 6],
        perception=list(PERCEPTIONS.values())[seed % 4],
        decode_from="joint" if seed % 3 == 2 else "view",
        head_rank=3 if seed >= 6 else None,
        shared_classifier=seed >= 9,
    ).double()
    for parameter in network.parameters():  # so that no gain is 1 and no bias 0
        parameter.data += 0.3 * torch.randn_like(parameter)
    W = torch.rand(n, m) < 0.55
    W[torch.arange(n), torch.randint(m, (n,))] = True
    clean = [torch.randn(n, w).double().where(W[:, [v]], torch.nan) for v, w in enumerate(widths)]
    noisy = [x * (torch.rand_like(x) > 0.3) for x in clean]
    labels = torch.randint(2, (n, c)).double().where(torch.rand(n, c) < 0.6, torch.nan)
    shifts = draw_shifts(W)

    state = torch.get_rng_state()
    out = network(Batch.from_dense(noisy, W))
    terms = loss_terms(network, out, Batch.from_dense(clean, W), labels, 0.2, shifts)
    torch.set_rng_state(state)
    view_noise, joint_noise = unpack(torch.randn_like(out.z_views), W), torch.randn_like(out.z)
    values, losses = oracle.run(network, noisy, clean, W, labels, shifts, view_noise, joint_noise, 0.2)

    for packed, (v, i) in enumerate(W.T.nonzero().tolist()):
        for head in range(m):
            found = out.proposals[packed, head]
            assert_close((found.mean, found.var), values["r"][i, v][head])
        assert_close((out.posteriors.mean[packed], out.posteriors.var[packed]), values["posterior"][i, v])
        assert_close(out.view_logits[i, :, v], values["L"][i, v])
    for i in range(n):
        assert_close((out.joint.mean[i], out.joint.var[i]), values["joint"][i])
        assert_close(out.mid_logits[i], values["mid"][i])
        for j in range(c):
            weights = [values["B"][i, j].get(v, torch.zeros(()).double()) for v in range(m)]
            assert_close(out.relevance[i, j], torch.stack(weights))
            assert_close(out.late_logits[i, j], values["late"][i, j])
            assert_close(out.logits[i, j], values["logits"][i, j])

    losses["total"] = (
        3 * losses["cls"] + 2 * losses["rele"] + 0.5 * losses["re"] + 1.5 * losses["consis"]
    ) + (0.2 * losses["intra"] + 0.7 * losses["cross"])
    found = terms._asdict() | {"total": terms.total(LossWeights(3, 2, 0.5, 1.5, 0.2, 0.7))}
    for name, expected in losses.items():
        assert_close(found[name], expected.double())
        assert_close(gradients(found[name], network), gradients(expected, network))
