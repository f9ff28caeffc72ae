"""CPU time and peak memory of `load` on synthetic files, at a usual size and at ten times that.

Run `python tests/benchmarks/loading.py [LAYOUT ...]` on Linux. It prints the table in docs/data.md.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.io import savemat

import v2l_lite as v2l

sys.path.insert(0, str(Path(__file__).parents[1]))
from data.readers.layouts import cell, draw, save_arff, save_folder, save_table, save_v73  # noqa: E402

# layout: (file, rows, columns, whether it is the columns that grow)
LAYOUTS = {
    "MATLAB v7": ("x.mat", 2400, 1000, False),
    "MATLAB v7.3": ("x.mat", 2400, 1000, False),
    "npz": ("x.npz", 2400, 1000, False),
    "ARFF, dense": ("x.arff", 2400, 100, False),
    "ARFF, sparse": ("x.arff", 2400, 100, False),
    "ARFF, wider": ("x.arff", 200, 1000, True),
    "CSV": ("x.csv", 2400, 100, False),
    "CSV, wider": ("x.csv", 200, 1000, True),
    "folder of CSV": ("", 2400, 100, False),
    "xlsx": ("x.xlsx", 500, 100, False),
    "photos": ("", 200, 0, False),
}


def write(layout, path, n, columns):
    rng = np.random.default_rng(0)
    if layout == "photos":
        for i in range(n):
            Image.fromarray(rng.integers(0, 256, (128, 128, 3), np.uint8)).save(path / f"{i}.jpg")
        return
    truth = draw(rng, n, [3 * columns // 4, columns // 4], 14, missing=0)
    content = {"X": cell(list(truth.views.values())), "Y": truth.labels}
    if layout == "MATLAB v7":
        savemat(path, content, do_compression=True)
    elif layout == "MATLAB v7.3":
        save_v73(path, content)
    elif layout == "npz":
        v2l.Dataset(truth.views, truth.labels).save(path)
    elif path.suffix == ".arff":
        save_arff(path, truth, sparse_rows="sparse" in layout)
    elif path.is_dir():
        save_folder(path, truth, rng)
    else:
        header, values = truth.one_table()
        save_table(path, header, truth.ids, values)


def measure(layout, path, small):
    """CPU seconds, the rise in peak resident memory and the size of the result, both in MB."""
    options = {"progress": False} if layout == "photos" else {}
    options |= {"views": ["a_*", "b_*"], "labels": "étiquette*"} if path.suffix in (".csv", ".xlsx") else {}
    v2l.load(small, **options)  # takes the imports out of the measurement
    memory, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    data = v2l.load(path, **options)
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - memory
    size = sum(x.nbytes for x in (*data.views.values(), data.labels, data.images) if x is not None)
    return seconds, peak * 1024 / 1e6, size / 1e6


def in_new_process(function, *arguments):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(function, arguments)


def main():
    print("| layout | 1x: rows x columns | CPU s, 1x | 10x | peak MB, 1x | 10x | result MB, 10x |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for layout in sys.argv[1:] or LAYOUTS:
        name, n, columns, wider = LAYOUTS[layout]
        sizes = [(20, 8), (n, columns), (n, 10 * columns) if wider else (10 * n, columns)]
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(tempfile.mkdtemp(dir=folder)) / name for _ in sizes]
            for path, size in zip(paths, sizes, strict=True):
                in_new_process(write, layout, path, *size)
            usual, large = (in_new_process(measure, layout, path, paths[0]) for path in paths[1:])
        shape = f"{n:,} x {columns:,}" if columns else f"{n} of 128 px"
        figures = f"{usual[0]:.2f} | {large[0]:.2f} | {usual[1]:.1f} | {large[1]:.1f} | {large[2]:.1f}"
        print(f"| {layout} | {shape} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
