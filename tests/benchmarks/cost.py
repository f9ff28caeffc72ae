"""What V2L costs, in CPU seconds on one thread. Each part wants a process of its own, for its peak memory.

python tests/benchmarks/cost.py fit DATA.mat FOLDS.mat   one default fit on fold 0, prediction and metrics
python tests/benchmarks/cost.py step                     one step at the paper's sizes, beside plain loops
python tests/benchmarks/cost.py rows N                   one epoch on N synthetic rows
"""

import resource
import statistics
import sys
import time
from pathlib import Path

import numpy as np
import torch

import v2l_lite as v2l
from v2l_lite.model.batch import Batch
from v2l_lite.model.losses import LossWeights, loss_terms
from v2l_lite.model.network import V2L
from v2l_lite.model.perturbation import draw_shifts


def seconds(work, repeats=1):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return statistics.median(times)


def yardstick():
    """A fixed workload, by which times from different machines can be compared."""
    left, right = torch.rand(128, 4096), torch.rand(4096, 1024)
    return seconds(lambda: [(left @ right).shape for _ in range(50)], 5)


def peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e6 / 1024
    )


def fit(path, folds):
    data = v2l.load(path)
    train, val, test = v2l.split(data, folds=folds, fold=0)
    print(f"peak with the data and its split: {peak_mb():.0f} MB")
    model = v2l.V2LClassifier(random_state=0, verbose=False)
    spent = seconds(lambda: model.fit(train.views, train.labels, (val.views, val.labels)))
    print(f"fit: {spent:.1f} s for {len(model.history_)} epochs, peak {peak_mb():.0f} MB")
    rows, scores = test.views[:128], model.predict_proba(test.views)
    print(f"predicting 128 rows: {1000 * seconds(lambda: model.predict_proba(rows), 21):.1f} ms")
    print(f"six metrics: {1000 * seconds(lambda: v2l.evaluate(test.labels, scores), 21):.1f} ms")
    print({name: round(x, 4) for name, x in v2l.evaluate(test.labels, scores, "count").items()})


def step():
    sys.path.insert(0, str(Path(__file__).parents[1]))
    import oracle

    widths, c, d = [100, 1000, 512, 4096, 4096, 4096], 260, 512
    network = V2L(widths, c)
    views, mask = [torch.randn(128, w) for w in widths], torch.rand(128, 6).argsort(1) < 3
    labels = (torch.rand(128, c) < 0.02).float().where(torch.rand(128, c) < 0.5, torch.nan)

    def package(n):
        batch = Batch.from_dense([x[:n] for x in views], mask[:n])
        loss_terms(network, network(batch), batch, labels[:n]).total(LossWeights()).backward()

    def loops(n):
        noise = torch.randn(n, 6, d), torch.randn(n, d)
        sum(
            oracle.run(network, views, views, mask[:n], labels[:n], draw_shifts(mask), *noise)[1].values()
        ).backward()

    print(f"forward and backward, 128 rows: package {seconds(lambda: package(128), 3):.2f} s")
    print(f"forward and backward, 128 rows: plain loops {seconds(lambda: loops(128)):.1f} s")


def rows(n):
    rng, n = np.random.default_rng(0), int(n)

    def one_epoch(n):
        views = v2l.Views(
            [rng.standard_normal((n, 150), np.float32) for _ in range(6)], rng.random((n, 6)).argsort(1) < 3
        )
        model = v2l.V2LClassifier(max_epochs=1, verbose=False)
        return seconds(lambda: model.fit(views, rng.random((n, 20)) < 0.2))

    one_epoch(300)  # torch loads parts of itself on first use
    before = peak_mb()
    print(f"{n} rows: {one_epoch(n):.2f} s, {peak_mb() - before:.0f} MB more at the peak, data included")


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.manual_seed(0)
    {"fit": fit, "step": step, "rows": rows}[sys.argv[1]](*sys.argv[2:])
    print(f"yardstick: {yardstick():.3f} s")
