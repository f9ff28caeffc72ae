"""Random datasets, and writers for each layout that share no code with the readers."""

import csv
from dataclasses import dataclass

import h5py
import numpy as np
import openpyxl
from scipy import sparse


@dataclass
class Truth:
    views: dict
    labels: np.ndarray
    label_names: list
    ids: list

    def columns(self, view):
        return [f"{view}_{j}" for j in range(self.views[view].shape[1])]

    def one_table(self):
        """The header and the numbers of every view and then of the labels."""
        header = [name for view in self.views for name in self.columns(view)] + self.label_names
        return header, np.hstack([*self.views.values(), self.labels])

    def check(self, data):
        assert len(data.view_names) == len(self.views)
        for found, expected in zip(data.views.values(), self.views.values(), strict=True):
            assert found.dtype == np.float32 and found.flags.c_contiguous
            np.testing.assert_array_equal(found, expected.astype(np.float32))
        np.testing.assert_array_equal(np.asarray(data.labels), self.labels)


def draw(rng, n=None, widths=None, c=None, missing=0.2):
    n = n or int(rng.integers(13, 40))
    widths = widths or rng.integers(2, 12, rng.integers(2, 5))
    views = {}
    for v, width in enumerate(widths):
        values = (rng.normal(size=(n, width)) * 10.0 ** rng.integers(-3, 5)).round(5)
        values[rng.random(values.shape) < 0.2] = 0
        views["abcdefghij"[v]] = values
    absent = rng.random((n, len(views))) < missing
    absent[np.arange(n), np.arange(n) % len(views)] = False
    for v, values in enumerate(views.values()):
        values[absent[:, v]] = np.nan
    labels = (rng.random((n, c or rng.integers(2, 7))) < 0.4).astype(float)
    labels[rng.random(labels.shape) < missing] = np.nan
    names = [f"étiquette {j}" for j in range(labels.shape[1])]
    return Truth(views, labels, names, [f"{i:04d}" for i in rng.permutation(3 * n)[:n]])


def cell(parts, column=False):
    """A MATLAB cell array."""
    result = np.empty(len(parts), object)
    for k, part in enumerate(parts):
        result[k] = part
    return result[:, None] if column else result[None]


def save_v73(path, content):
    """MATLAB's HDF5 layout: arrays transposed, cells as references, structs as groups, text as uint16."""

    def put(group, name, value):
        if isinstance(value, dict):
            node = group.create_group(name)
            for key, part in value.items():
                put(node, key, part)
        elif isinstance(value, str):
            node = group.create_dataset(name, data=np.array([[ord(x)] for x in value], np.uint16))
            node.attrs["MATLAB_class"] = np.bytes_("char")
        elif sparse.issparse(value):
            node, value = group.create_group(name), value.tocsc()
            node["data"], node["ir"] = value.data, value.indices.astype(np.uint64)
            node["jc"], node.attrs["MATLAB_sparse"] = (
                value.indptr.astype(np.uint64),
                np.uint64(value.shape[0]),
            )
        elif value.dtype == object:
            store = group.file.require_group("#refs#")
            references = [put(store, str(len(store)), part).ref for part in value.T.flat]
            node = group.create_dataset(
                name, data=np.array(references, h5py.ref_dtype).reshape(value.T.shape)
            )
        else:
            node = group.create_dataset(name, data=value.T)
        return node

    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in content.items():
            put(file, name, value)
    with open(path, "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


def save_arff(path, truth, sparse_rows=False, meka=False):
    header, values = truth.one_table()
    c = len(truth.label_names)
    if meka:
        header, values = header[-c:] + header[:-c], np.roll(values, c, axis=1)
    else:
        labels = "".join(f'<label name="{name}"/>' for name in truth.label_names)
        xml = f'<labels xmlns="http://mulan.sourceforge.net/labels">{labels}</labels>'
        path.with_suffix(".xml").write_text(xml, "utf-8")
    with open(path, "w", encoding="utf-8") as file:
        print(f"@relation 'random: -C {c}'" if meka else "@RELATION random", file=file)
        for name in header:
            print(f"@attribute '{name}'", "{0,1}" if name in truth.label_names else "numeric", file=file)
        print("@data", file=file)
        for row in values.tolist():
            cells = ["?" if x != x else repr(x).removesuffix(".0") for x in row]
            pairs = (f"{j} {x}" for j, x in enumerate(cells) if x != "0")
            print("{" + ", ".join(pairs) + "}" if sparse_rows else ",".join(cells), file=file)


def save_table(
    path, header, ids, values, separator=",", decimal=".", encoding="utf-8", title=False, words=None
):
    def spell(x):
        if x != x:
            return None
        return words[int(x)] if words else x if path.suffix == ".xlsx" else repr(x).replace(".", decimal)

    rows = [["Measured in spring, by us"], []] if title else []
    rows += [["id", *header]] + [
        [name, *map(spell, row)] for name, row in zip(ids, values.tolist(), strict=True)
    ]
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook(write_only=True)
        page = book.create_sheet()
        for row in rows:
            page.append(row)
        book.save(path)
    else:
        with open(path, "w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=separator).writerows(rows)


def everyday_style(rng):
    """A file ending and the arguments of `save_table` for one way in which people save tables."""
    style = {
        "separator": str(rng.choice(list(",;\t|"))),
        "decimal": str(rng.choice(list(".,"))),
        "encoding": str(rng.choice(["utf-8", "utf-8-sig", "cp1252", "utf-16"])),
        "title": bool(rng.integers(2)),
    }
    return str(rng.choice([".csv", ".CSV", ".tsv", ".txt", ".xlsx"])), style


def save_folder(folder, truth, rng, styles=lambda rng: (".csv", {})):
    """Each view's rows are shuffled, and those that it lacks are left out."""
    for name, values in truth.views.items():
        rows = rng.permutation(np.flatnonzero(~np.isnan(values[:, 0])))
        ending, style = styles(rng)
        ids = [truth.ids[i] for i in rows]
        save_table(folder / f"{name}{ending}", truth.columns(name), ids, values[rows], **style)
    ending, style = styles(rng)
    words = [None, ("no", "Yes"), ("FALSE", "TRUE"), ("-1", "+1")][rng.integers(4)]
    save_table(folder / f"labels{ending}", truth.label_names, truth.ids, truth.labels, words=words, **style)
