GRADIENTS = """def agreement(a, b, parameters):
    a, b = ([g.flatten() for g in torch.autograd.grad(x, parameters, retain_graph=True)] for x in (a, b))
    return """
PAIRS = "[(u & v).sum() ** 2 for u, v in combinations(W.T, 2)]"
WRONG = {
    "07.1": [
        (GRADIENTS + "torch.cat(a) @ torch.cat(b)", "dot product"),
        (GRADIENTS + "sum(torch.cosine_similarity(x, y, dim=0) for x, y in zip(a, b)) / 2", "one vector"),
    ],
    "07.2": [
        ("def early_stopping(scores, patience): return np.argmax(scores) + 1, len(scores)", "before it sees"),
        ("def early_stopping(scores, patience): return 2", "Return 2 things"),
    ],
    "07.3": [
        ("def work(W): return W.sum(), 0", "not one"),
        ("def work(W): return (W.sum(1) ** 2).sum(), 0", "all m heads"),
        (f"def work(W): return W.sum() * W.shape[1], sum({PAIRS})", "single shared row"),
    ],
}
