"""The variables of a MATLAB file, v4 to v7.3, as matrices, lists of matrices and lists of text."""

import math
import struct
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np
from scipy import io, sparse

from .common import Reading

_MATRIX, _COMPRESSED = 14, 15  # element types of the v5 format
_TYPES = set(range(1, 19)) - {8, 10, 11}


def read_variables(path: Path, reading: Reading) -> dict[str, Any]:
    """A struct's fields are named `s.field`, and the parts of a mixed cell `c{1}`, as in MATLAB."""
    import h5py

    with open(path, "rb") as file:
        try:
            if h5py.is_hdf5(path):
                with h5py.File(file) as root:
                    _measure_hdf5(root, reading)
                    content = _from_hdf5(root)
            else:
                _measure_v5(file, reading)
                content = {k: _from_v5(v) for k, v in io.loadmat(file).items() if not k.startswith("__")}
        except Exception as error:  # on a damaged file, SciPy and h5py raise nearly every kind
            if "max_bytes" in str(error):
                raise
            raise ValueError(f"It is damaged, cut off or not a MATLAB file ({error}).") from error
    return {name: value for key in content for name, value in _flatten(key, content[key])}


def is_matrix(value: Any) -> bool:
    return getattr(value, "ndim", 0) == 2 and value.dtype.kind in "biuf" and 0 not in value.shape


def _checked(value: Any) -> Any:
    """A sparse matrix with a damaged index would end the Python process when it is made dense."""
    if getattr(value, "format", "") == "csc":
        value.check_format(full_check=True)
        if (np.diff(value.indptr) < 0).any():
            raise ValueError("a sparse matrix has its columns out of order")
    return value


def _flatten(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _flatten(f"{name}.{key}", part)
    elif not isinstance(value, list) or all(map(is_matrix, value)) or all(isinstance(x, str) for x in value):
        yield name, value
    elif all(isinstance(part, list) and len(part) == 1 for part in value):  # such as a cell of names
        yield from _flatten(name, [part[0] for part in value])
    else:
        for k, part in enumerate(value, 1):
            yield from _flatten(f"{name}{{{k}}}", part)


def _cell(parts: np.ndarray, read: Callable[[Any], Any]) -> Any:
    """A row or column of cells as a list. A grid, such as training and test views, is a list of its rows."""
    if parts.ndim == 2 and min(parts.shape) > 1:
        return [_cell(row, read) for row in parts]
    return [read(part) for part in parts.flat]


def _from_v5(value: Any) -> Any:
    if value.dtype.names:
        fields = {key: _cell(value[key], _from_v5) for key in value.dtype.names}
        return {key: parts[0] if value.size == 1 else parts for key, parts in fields.items()}
    if value.dtype.kind == "U":
        return [str(text).strip() for text in value.flat]
    return (
        _cell(value, lambda part: part if part is None else _from_v5(part))
        if value.dtype == object
        else _checked(value)
    )


def _from_hdf5(node: Any) -> Any:
    """HDF5 holds each MATLAB array transposed."""
    if "MATLAB_sparse" in node.attrs:
        starts = node["jc"][()]
        values, rows = (node["data"][()], node["ir"][()]) if "data" in node else ([], [])
        shape = int(node.attrs["MATLAB_sparse"]), len(starts) - 1
        return _checked(sparse.csc_matrix((values, rows, starts), shape))
    if hasattr(node, "keys"):
        return {key: _from_hdf5(node[key]) for key in node if not key.startswith("#")}
    kind = node.attrs.get("MATLAB_class")
    if node.attrs.get("MATLAB_empty") or node.attrs.get("MATLAB_object_decode"):
        return None
    if kind in (b"char", "char"):
        return ["".join(map(chr, row)).strip("\0 ") for row in np.atleast_2d(node[()].T)]
    if node.dtype == object:
        return _cell(node[()].T, lambda part: _from_hdf5(node.file[part]))
    values = node.astype(np.float32)[()] if node.dtype == np.float64 else node[()]
    return values.reshape(-1, 1) if values.ndim < 2 else values.T


def _measure_hdf5(root: Any, reading: Reading) -> None:
    def measure(name: str, node: Any) -> None:
        if "MATLAB_sparse" in node.attrs:
            reading.take(4 * int(node.attrs["MATLAB_sparse"]) * (len(node["jc"]) - 1))
        elif hasattr(node, "dtype"):
            reading.take(node.size * (4 if node.dtype == np.float64 else max(4, node.dtype.itemsize)))

    root.visititems(measure)


def _measure_v5(file: IO[bytes], reading: Reading) -> None:
    """Count the arrays' size before SciPy unpacks them. Its `whosmat` does not look inside cells."""
    header = file.read(128)
    if 0 in header[:4]:  # v4 has no cells and no compression
        reading.take(sum(8 * math.prod(shape) for _, shape, _ in io.whosmat(file)))
        return
    if header[126:] not in (b"IM", b"MI"):
        raise ValueError("it has no MATLAB header")
    order = "<" if header[126:] == b"IM" else ">"
    stored = dense = 0

    def walk(read: Callable[[int], bytes]) -> None:
        nonlocal stored, dense
        while tag := read(8):
            kind, size = struct.unpack(order + "II", tag)
            if kind & 0xFFFF not in _TYPES:  # which SciPy would look up unchecked
                raise ValueError(f"an element has the unknown type {kind & 0xFFFF}")
            if kind == _COMPRESSED:
                walk(_inflater(read, size))
            elif kind == _MATRIX and size:  # its flags and sizes; its parts follow as further elements
                short, length = struct.unpack(order + "II", read(24)[16:])
                if short == 5 and length <= 256:  # an object has no sizes
                    shape = struct.unpack_from(f"{order}{length // 4}I", read(length + -length % 8))
                    dense += 4 * math.prod(shape)
                elif short < 1 << 16:
                    read(min(length + -length % 8, 256))
            elif kind < 1 << 16:  # a larger kind is a small element, which is all in its tag
                stored += size
                reading.check(stored)
                for left in range(size + -size % 8, 0, -(1 << 16)):
                    read(min(left, 1 << 16))
            reading.check(dense)

    walk(file.read)
    reading.take(max(stored, dense))
    file.seek(0)


def _inflater(source: Callable[[int], bytes], size: int) -> Callable[[int], bytes]:
    """A `read` over the next `size` bytes of `source`, unpacked a little at a time."""
    stream = zlib.decompressobj()

    def read(count: int) -> bytes:
        nonlocal size
        data = b""
        while len(data) < count and not stream.eof:
            packed = stream.unconsumed_tail
            if not packed:
                packed = source(min(size, 1 << 14))
                size -= len(packed)
            part = stream.decompress(packed, count - len(data))
            if not packed and not part:
                break
            data += part
        return data

    return read
