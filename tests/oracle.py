"""V2L as plain loops over rows, views, heads and labels: one small vector at a time.

It borrows the package's parameters and none of its functions.
"""

import math

import torch


def linear(layer, x):
    return layer.weight @ x + (0 if layer.bias is None else layer.bias)


def norm(x, gain, shift):
    centred = x - x.mean()
    return centred / ((centred**2).mean() + 1e-5).sqrt() * gain + shift


def gelu(x):
    return x * (1 + torch.erf(x / math.sqrt(2))) / 2


def block(layers, x):
    return gelu(norm(linear(layers[0], x), layers[1].weight, layers[1].bias))


def kl(p, q):
    (mu1, s1), (mu2, s2) = p, q
    return (0.5 * (torch.log(s2 / s1) + (s1 + (mu1 - mu2) ** 2) / s2 - 1)).mean()


def product(experts):
    s = 1 / (1 + sum(1 / s for _, s in experts))
    return s * sum(mu / s_k for mu, s_k in experts), s


def bce(logit, y):
    return -torch.log(torch.sigmoid(logit if y == 1 else -logit))


def mean(terms):
    return sum(terms) / len(terms) if terms else torch.zeros(())


def softmax(scores):
    total = sum(torch.exp(score) for score in scores.values())
    return {v: torch.exp(score) / total for v, score in scores.items()}


def proposals(encoder, v, x):
    heads, result = encoder.heads[v], []
    m, d = heads.gain.shape
    x = heads.narrow.weight @ x if hasattr(heads.narrow, "weight") else x
    for head, (weight, bias) in enumerate(
        zip(heads.linear.weight.split(d), heads.linear.bias.split(d), strict=True)
    ):
        hidden = gelu(norm(weight @ x + bias, heads.gain[head], heads.shift[head]))
        hidden = block(encoder.trunk[1], block(encoder.trunk[0], hidden))
        result.append(
            (linear(encoder.mean, hidden), torch.log1p(torch.exp(linear(encoder.var, hidden))) + 1e-6)
        )
    return result


def perceive(f, logits, seen, j):
    kind = type(f).__name__
    if kind == "ActivePerception":
        first, second, _, third = f.network
        return linear(third, gelu(linear(second, norm(logits, first.weight, first.bias))))
    if kind == "LabelAwarePerception":
        hidden = linear(f.from_logits, logits) + linear(f.from_mask, seen) + f.label_embedding[j]
        return linear(f.to_scores, gelu(hidden)) + f.label_view_bias[j]
    return f.scores if kind == "StaticWeights" else torch.zeros_like(logits)


def run(net, noisy, clean, W, labels, shifts, view_noise, joint_noise, temperature=0.1):
    """Every quantity as a dict keyed by its indices, and the six losses. The views are dense, (n, d_v)."""
    (n, m), c = W.shape, labels.shape[1]
    V = [[v for v in range(m) if W[i, v]] for i in range(n)]
    known = [(i, j) for i in range(n) for j in range(c) if not labels[i, j].isnan()]
    r, posterior, joint, L, B, mid, late, logits = ({} for _ in range(8))
    re, consis, intra = [], [], []
    for i in range(n):
        for v in V[i]:
            r[i, v] = proposals(net.encoder, v, noisy[v][i])
            posterior[i, v] = product(r[i, v])
            intra += [kl(posterior[i, v], proposal) for proposal in r[i, v]]
        joint[i] = product([posterior[i, v] for v in V[i]])
        z = joint[i][0] + joint[i][1].sqrt() * joint_noise[i]
        errors, divergences = [], []
        for place, v in enumerate(V[i]):
            z_v = posterior[i, v][0] + posterior[i, v][1].sqrt() * view_noise[i, v]
            L[i, v] = linear(net.view_classifiers[v], z_v)
            first, second = net.decoders.networks[v]
            x_hat = linear(second, block(first, z if net.decode_from == "joint" else z_v))
            errors.append(((x_hat - clean[v][i]) ** 2).mean())
            for head in range(m):
                own, other = r[i, v][head], r[i, V[i][(place + shifts[i, head]) % len(V[i])]][head]
                divergences.append((kl(own, other) + kl(other, own)) / 2)
        re.append(sum(errors))
        consis.append(mean(divergences))
        mid[i] = linear(net.mid_classifier, z)
        for j in range(c):
            said = torch.tensor([L[i, v][j].item() if v in V[i] else 0 for v in range(m)], dtype=z.dtype)
            scores = perceive(net.perception, said, W[i].to(z.dtype), j)
            B[i, j] = softmax({v: scores[v] for v in V[i]})
            late[i, j] = sum(B[i, j][v] * L[i, v][j] for v in V[i])
            logits[i, j] = (1 - net.omega) * mid[i][j] + net.omega * late[i, j]

    cross = []
    for u in range(m):
        for v in range(u + 1, m):
            both = [i for i in range(n) if W[i, u] and W[i, v]]
            for i in both if len(both) >= 2 else []:
                a, others = posterior[i, u][0], {k: posterior[k, v][0] for k in both}
                chances = softmax({k: a @ b / (a.norm() * b.norm() * temperature) for k, b in others.items()})
                cross.append(-torch.log(chances[i]))
    rele = []
    for i, j in known:
        target = softmax({v: -bce(L[i, v][j].detach(), labels[i, j]) for v in V[i]})
        rele += [(B[i, j][v] - target[v]) ** 2 for v in V[i]]
    per_view = [mean([bce(L[i, v][j], labels[i, j]) for i, j in known if W[i, v]]) for v in range(m)]
    cls = mean([bce(logits[i, j], labels[i, j]) for i, j in known]) + mean(per_view)

    values = dict(r=r, posterior=posterior, joint=joint, L=L, B=B, mid=mid, late=late, logits=logits)
    losses = dict(
        cls=cls, rele=mean(rele), re=mean(re), consis=mean(consis), intra=mean(intra), cross=mean(cross)
    )
    return values, losses
