"""The V2L network: encode, fuse, decide."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from .batch import Batch, pack, unpack
from .encoder import Decoders, ProposalEncoder, aggregate
from .fusion import ActivePerception, hybrid_fusion, late_fusion, softmax_over_views
from .gaussian import Gaussian, product_of_experts


@dataclass(frozen=True)
class Forward:
    """All that one pass computes."""

    proposals: Gaussian  # (N, m, d), packed
    posteriors: Gaussian  # (N, d), packed: one per observed view
    joint: Gaussian  # (b, d)
    z_views: Tensor  # (N, d), packed
    z: Tensor  # (b, d)
    view_logits: Tensor  # (b, c, m), 0 for a missing view: L in the paper
    relevance: Tensor  # (b, c, m): B in the paper
    mid_logits: Tensor  # (b, c)
    late_logits: Tensor  # (b, c)
    logits: Tensor  # (b, c)


def joint_posterior(posteriors: Gaussian, mask: Tensor) -> Gaussian:
    """The product of a row's observed views and the prior. Packed (N, d) -> (b, d)"""
    experts = Gaussian(unpack(posteriors.mean, mask), unpack(posteriors.var, mask, fill=1))
    return product_of_experts(experts, mask)


class V2L(nn.Module):
    """The model for views of the given `widths` and `n_labels` labels. The defaults are the paper's."""

    def __init__(
        self,
        widths: Sequence[int],
        n_labels: int,
        latent_dim: int = 512,
        hidden_dim: int = 1024,
        *,
        omega: float = 0.5,
        perception: Callable[[int, int], nn.Module] = ActivePerception,
        decode_from: str = "view",
        head_rank: int | None = None,
        shared_classifier: bool = False,
    ) -> None:
        super().__init__()
        self.omega, self.decode_from = omega, decode_from
        self.encoder = ProposalEncoder(widths, latent_dim, hidden_dim, head_rank)
        self.decoders = Decoders(widths, latent_dim)
        self.mid_classifier = nn.Linear(latent_dim, n_labels)
        self.view_classifiers = nn.ModuleList(
            self.mid_classifier if shared_classifier else nn.Linear(latent_dim, n_labels) for _ in widths
        )
        self.perception = perception(len(widths), n_labels)

    def forward(self, batch: Batch) -> Forward:
        mask = batch.mask
        proposals = self.encoder(batch)
        posteriors = aggregate(proposals)
        joint = joint_posterior(posteriors, mask)
        # Training samples the latents. Prediction takes their means, so that it repeats exactly.
        z_views, z = (posteriors.sample(), joint.sample()) if self.training else (posteriors.mean, joint.mean)

        mid_logits = self.mid_classifier(z)
        per_view = zip(self.view_classifiers, z_views.split(mask.sum(0).tolist()), strict=True)
        view_logits = unpack(torch.cat([classifier(z_v) for classifier, z_v in per_view]), mask).mT
        # Detached, so that supervising the relevance trains the perception network and nothing else.
        scores = self.perception(view_logits.detach(), mask)
        if scores.shape != view_logits.shape:
            raise ValueError(f"The perception network returned {scores.shape}; expected {view_logits.shape}.")
        relevance = softmax_over_views(scores, mask)
        late_logits = late_fusion(relevance, view_logits)
        # A row without any view has no late branch: its joint posterior, the prior, decides alone.
        logits = hybrid_fusion(mid_logits, late_logits, self.omega).where(mask.any(1, True), mid_logits)
        return Forward(
            proposals, posteriors, joint, z_views, z, view_logits, relevance, mid_logits, late_logits, logits
        )

    def reconstruct(self, out: Forward, mask: Tensor) -> list[Tensor]:
        """Each observed view, decoded from its own latent or from the joint one."""
        if self.decode_from == "joint":
            return self.decoders(pack(out.z[:, None].expand(*mask.shape, -1), mask), mask)
        return self.decoders(out.z_views, mask)
