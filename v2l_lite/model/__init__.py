"""The paper and nothing else, in torch.

Read in this order: gaussian, batch, encoder, perturbation, fusion, network, losses.
Shapes use b rows, m views, c labels, d latent dimensions and N observed (row, view) pairs.
"""
