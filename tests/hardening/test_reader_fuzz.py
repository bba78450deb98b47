"""A damaged file gives a table of finite numbers, or a TableError."""

import gzip
import io
import os
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

import spanwood as sw
from spanwood.io import TableError, read_matrix

ROUNDS = int(os.environ.get("SPANWOOD_FUZZ_ROUNDS", 300)) // 10
FRAME = pd.DataFrame(
    [[0, 1.5, 1200], [1.5, 0, 3], [1200, 3, 0]], ["东区", "b", "c"], ["东区", "b", "c"]
)
ARFF = "@relation r\n@attribute 'a b' real\n@attribute c {x,y}\n@data\n1,x\n2.5,y\n% end\n3,x\n"
SCRAPS = [
    *(bytes([byte]) for byte in b"\0\xff\r\n\t ,;|\"'.-+e%#{}?@"),
    *(word.encode() for word in ["", "\n\n", "nan", "inf", "1e999", "9" * 30, "合计", "，", "１"]),
]


def saved(write):
    write(file := io.BytesIO())
    return file.getvalue()


FILES = {
    "named.csv": FRAME.to_csv().encode(),
    "bare.txt": FRAME.to_csv(sep=" ", header=False, index=False).encode(),
    "european.csv": ("A title\n\n" + FRAME.to_csv(sep=";", decimal=",", quoting=1)).encode("gbk"),
    "wide.txt": FRAME.to_csv(sep="\t").encode("utf-16"),
    "triangle.csv": b"a,0\nb,1,0\nc,2,3,0\n",
    "data.arff": ARFF.encode(),
    "packed.csv.gz": gzip.compress(FRAME.to_csv().encode(), mtime=0),
    "array.npy": saved(lambda file: np.save(file, FRAME.to_numpy())),
    "matlab.mat": saved(lambda file: savemat(file, {"X": FRAME.to_numpy()})),
    "columns.parquet": saved(FRAME.to_parquet),
    "book.xlsx": saved(FRAME.to_excel),
}


def damaged(content, rng):
    for _ in range(rng.integers(4)):
        start, kind = rng.integers(len(content) + 1), rng.random()
        scrap = SCRAPS[rng.integers(len(SCRAPS))]
        if kind < 0.8:
            kept_in_place = kind < 0.4
            end = start + (len(scrap) if kept_in_place else rng.integers(4))
            content = content[:start] + scrap + content[end:]
        else:
            content = content[:start] + content[rng.integers(len(content) + 1) :]
    return content


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_is_read_or_refused(name, tmp_path):
    rng, path, refusals = np.random.default_rng(0), tmp_path / name, 0
    for _ in range(ROUNDS):
        path.write_bytes(content := damaged(FILES[name], rng))
        for read in sw.read_table, lambda file: read_matrix(file, "distance"):
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore", sw.SpanwoodWarning)
                    numbers = np.array(read(path), dtype=float)
            except TableError:
                refusals += 1
            else:
                assert numbers.size > 0, content
                assert np.isfinite(numbers).all(), content
    assert 0 < refusals < 2 * ROUNDS


def test_parquet_text_that_is_not_utf_8_is_refused():
    frame = pd.DataFrame({"name": ["first", "second"], "x": [1.5, 2.5]})
    content = saved(lambda file: frame.to_parquet(file, compression=None))
    with pytest.raises(TableError, match="cannot be read as Parquet"):
        sw.read_table(io.BytesIO(content.replace(b"second", b"sec\xffnd")))
