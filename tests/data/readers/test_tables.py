import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from data.readers.layouts import draw, everyday_style, save_folder, save_table

import v2l_lite as v2l

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "id,height,count,wet\n007,1.5,1200,1\n8,-2.25,3,0\nx9,1234.5,4,\n"


@pytest.fixture
def write(tmp_path):
    def save(**texts):
        for name, text in texts.items():
            (tmp_path / f"{name}.csv").write_text(text, "utf-8", newline="")
        return tmp_path

    return save


@pytest.fixture
def one(write):
    return lambda text, **options: v2l.load(write(mine=text) / "mine.csv", **{"labels": "wet"} | options)


@pytest.mark.parametrize("seed", range(25))
def test_random_folders_come_back(tmp_path, seed):
    rng = np.random.default_rng(seed)
    truth = draw(rng)
    save_folder(tmp_path, truth, rng, everyday_style)
    data = v2l.load(tmp_path)
    truth.check(data)
    assert (list(data.ids), data.label_names) == (truth.ids, truth.label_names)
    assert data.views.columns == {name: truth.columns(name) for name in truth.views}


@pytest.mark.parametrize("seed", range(25))
def test_random_tables_and_frames_come_back(tmp_path, seed):
    rng = np.random.default_rng(seed)
    truth, (ending, style) = draw(rng), everyday_style(rng)
    header, values = truth.one_table()
    save_table(tmp_path / f"x{ending}", header, truth.ids, values, **style)
    frame = pd.DataFrame(values, truth.ids, header)
    for source in (tmp_path / f"x{ending}", frame, frame.convert_dtypes().reset_index()):
        data = v2l.load(source, views={name: f"{name}_*" for name in truth.views}, labels=truth.label_names)
        truth.check(data)
        assert list(data.ids) == truth.ids


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace(",", " , ").replace("wet", "WET"),
        CLEAN.replace("\n", ",\n") + ",,,,\n  \n",
        "," + CLEAN.replace("\n", "\n,"),
        "Plants, 2024\nExported:,today\n\n" + CLEAN,
        ",size,,labels\n" + CLEAN,
        "Plants, roots, leaves, 2024\n\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("id", ""),
        CLEAN.replace("4,\n", "4,NA\n").replace(",", "  "),
        "id;height;count;wet\n007;1,5;1.200;Yes\n8;−2,25;3;NO\nx9;1\u00a0234,5;4;n/a\n",
        'id,height,count,wet\n007,15e-1,"1,200",TRUE\n8,-2.25,３,false\nx9,"1,234.5",4.0,?\n',
        ",id,height,count,wet\n0,007,1.5,1200,1\n1,8,-2.25,3,-1\n2,x9,1234.5,4,\n",
    ],
)
def test_everyday_forms_give_the_clean_result(one, text):
    data = one(text)
    assert list(data.ids) == ["007", "8", "x9"] and data.views.columns == {"features": ["height", "count"]}
    assert data.views["features"].tolist() == [[1.5, 1200], [-2.25, 3], [1234.5, 4]]
    np.testing.assert_array_equal(data.labels, [[1], [0], [np.nan]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "8,1,1,1\n", "Row 5, column 'id' repeats the id '8' of row 3"),
        ("Title\n\n" + CLEAN.replace("-2.25", "tall"), "Row 5, column 'height' holds 'tall'"),
        (CLEAN.replace("1200", "12_00"), "Row 2, column 'count' holds '12_00'"),
        (CLEAN.replace("-2.25", '"2,25"'), "Row 3, column 'height' holds '2,25'"),
        (CLEAN.replace("-2.25", "1e60"), "Row 3, column 'height' is infinite"),
        (CLEAN.replace("-2.25", ""), "Row 3, column 'height' is empty.*fill='mean'"),
        (CLEAN.replace("3,0", "3,2"), "Row 3, column 'wet' holds 2"),
        (CLEAN.replace("4,\n", "4,-1\n"), "Row 4, column 'wet' holds -1"),
        (CLEAN.replace("3,0", "3"), "Row 3 has 3 cells"),
        (CLEAN.replace("3,0", "3,0,5"), "Row 3 has '5' in column 5"),
        (CLEAN.replace("count", ""), "Row 2 has '1200' in column 3"),
        (CLEAN.replace("count", "height"), "The header has 'height' more than once"),
        (CLEAN.replace("x9", ""), "Row 4, column 'id' has no id"),
        (CLEAN.partition("\n")[2], "Row 1, the first full row, holds data"),
        (CLEAN + "Total,1233.75,1207,1\n", "Row 5, 'Total'"),
        ("id;x;wet\na;1,200;1\nb;3;0\n", "Row 2, column 'x' holds '1,200'.*decimal="),
        ("id;x;wet\na;1.200;1\nb;3;0\n", "Row 2, column 'x' holds '1.200'.*decimal="),
        ("no,x,wet\n" + "".join(f"{i},0.5,1\n" for i in range(9)), "Column 'no' counts upwards.*id_column="),
        ("id,x,wet\n", "It has a header but no rows"),
        ("", "It is empty"),
    ],
)
def test_faults_name_the_file_row_and_column(one, text, message):
    with pytest.raises(ValueError, match=f"mine.csv: {message}"):
        one(text)


def test_options_settle_what_is_ambiguous(one, tmp_path):
    for mark, value in ((",", 1.25), (".", 1250)):
        assert one("id;x;wet\na;1,250;1\n", decimal=mark).views["features"].tolist() == [[value]]
    assert one("x,no,wet\n0.5,3,1\n", id_column="no").ids.tolist() == ["3"]
    assert one("key,x,wet\n3,0.5,1\n3,1,0\n", id_column=False).views.widths == [2]
    filled = one(CLEAN.replace("-2.25", ""), fill="mean").views
    assert filled.fill == "mean" and np.isnan(filled["features"][1, 0]) and filled.mask.all()
    (tmp_path / "ru.csv").write_text("id,x,мокро\na,1,1\n", "cp1251")
    assert v2l.load(tmp_path / "ru.csv", labels=-1, encoding="cp1251").label_names == ["мокро"]


def test_choosing_columns(one):
    text = "id,a1,a2,b [cm],wet\nx,1,2,3,1\n"
    assert one(text, views={"rest": "*", "a": re.compile(r"\d")}).views.columns == {
        "rest": ["b [cm]"],
        "a": ["a1", "a2"],
    }
    assert one(text, views=["A2", "b [cm]", 1]).views["features"].tolist() == [[2, 3, 1]]
    assert one(text, views=[["a1", "a2"], [3]]).views.widths == [2, 1]
    assert one(text, labels=False).labels is None
    with pytest.warns(UserWarning, match=r"'b \[cm\]'"):
        one(text, views="a*")
    for options, message in [
        ({"labels": None}, "labels=.*'a1'"),
        ({"views": "c*"}, "matches none"),
        ({"views": {"a": "a*", "b": "*2"}}, "'a2' is in both"),
        ({"views": ["a1", "wet"]}, "'wet' is in both"),
    ]:
        with pytest.raises(ValueError, match=message):
            one(text, **options)


def test_frames():
    frame = pd.DataFrame({1: [0.5, 2.5], 2: [True, False], 3: pd.array([0, None], "Int64")})
    np.testing.assert_array_equal(v2l.load(frame, labels=[2], fill="mean").labels, [[1], [0]])
    with pytest.raises(ValueError, match="column 'day' holds Timestamp"):
        v2l.load(frame.assign(day=pd.Timestamp("2024-01-01")), labels=3)
    with pytest.raises(ValueError, match="index repeats"):
        v2l.load(pd.concat([frame, frame]), labels=3)


def test_ids_join_across_lost_zeros_and_case_unless_these_tell_them_apart(write):
    folder = write(labels="id,wet\n007,1\nAb,0\n01,1\n1,0\n", size="id,x\n1,4\naB ,2\n7,1\n01,3\n")
    assert v2l.load(folder).views["size"].ravel().tolist() == [1, 2, 3, 4]


def test_a_folder_without_labels_is_data_to_predict_on(write):
    data = v2l.load(write(a="id,x\np,1\nq,2\n", b="name,400,410\nr,3,3\np,4,4\n"))
    assert data.labels is None and list(data.ids) == ["p", "q", "r"]
    assert data.views.mask.tolist() == [[True, True], [True, False], [False, True]]


def test_a_folder_names_what_it_leaves_out(write):
    folder = write(labels="id,wet\np,1\nq,0\n", a="id,x\np,1\nz,2\n", README="Hello", **{".hidden": ""})
    (folder / "b.npy").touch()
    with pytest.warns(UserWarning) as notes:
        assert v2l.load(folder).view_names == ["a"]
    assert [str(note.message).rpartition(": ")[2] for note in notes] == ["'b.npy'.", "'z'.", "'q'."]


def test_a_folder_takes_chosen_tables(write):
    folder = write(tags="id,wet\np,1\n", a="id,x\np,1\n", b="id,x\np,2\n", c="not a table")
    data = v2l.load(folder, views=["b", "a"], labels="tags.csv")
    assert (data.view_names, data.label_names) == (["b", "a"], ["wet"])


@pytest.mark.parametrize(
    ("view", "message"),
    [
        ("id,x\nz,1\n", "None of its ids"),
        ("x,y\n0.5,1\n", "Column 'x' holds fractions"),
        ("id,x,y\np,,1\n", "Row 2, column 'x' is empty"),
        ("id\np\n", "It has only the column"),
    ],
)
def test_a_folder_names_the_faulty_table(write, view, message):
    with pytest.raises(ValueError, match=f"size.csv: {message}"):
        v2l.load(write(labels="id,wet\np,1\n", size=view))


def test_workbooks(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "mine.xlsx"
    book.active.append(["Read me first"])
    for title, value in (("plain", 2), ("formula", "=1+1")):
        page = book.create_sheet(title)
        page.append(["id", "x", "wet"])
        page.append([7, value, True])
        book.save(path)
        if title == "plain":
            with pytest.warns(UserWarning, match="'Sheet'"):
                assert v2l.load(path, labels="wet").ids.tolist() == ["7"]
    with pytest.raises(ValueError, match="'plain', 'formula'.*sheet="):
        v2l.load(path, labels="wet")
    assert v2l.load(path, labels="wet", sheet="plain").views["features"].tolist() == [[2]]
    with pytest.raises(
        ValueError, match=r"Row 2, column 'x' holds '=1\+1'"
    ):  # never computed, so not a blank
        v2l.load(path, labels="wet", sheet="formula")
    path.write_bytes(path.read_bytes()[:-99])
    with pytest.raises(ValueError, match="mine.xlsx: It is damaged"):
        v2l.load(path, labels="wet")
