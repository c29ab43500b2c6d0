import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topogait import InputError
from topogait.io.tables import read_table


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "labels.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(tmp_path / "labels.csv", ["path", "label"])

    return read


@pytest.mark.parametrize(
    "text",
    [
        "path,label,subject\na/b.mp4,bag,007\n",
        "\ufeffPath;Label;Subject\r\na/b.mp4;bag;007\r\n",
        "My walks, 2024;;\n;;\nPATH;LABEL;SUBJECT;\n\n;;\na\\b.mp4;bag;007;\n;;\n",
        'sep=,\nsubject , label , path\n007, "bag", a/b.mp4',
        "path\tlabel\tsubject\ra/b.mp4\tbag\t007\r",
    ],
)
def test_spreadsheet_forms_read_alike(read, text, tmp_path):
    assert read(text) == [{"path": str(tmp_path / "a/b.mp4"), "label": "bag", "subject": "007"}]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file,label\na,b", "columns path, label"),
        ("path,label,Label\na,b,c", "two columns"),
        ("path,label\na,b\nc,", "line 3 has no label"),
        ("path,label\na,b,c", "line 2 has more cells"),
        ('path,label\na,"b\nc,d\n', "quote"),
        ("path,label\n", "no rows"),
    ],
)
def test_an_ambiguous_table_names_the_cause(read, text, cause):
    with pytest.raises(InputError, match=f"labels.csv.*{cause}"):
        read(text)


@pytest.mark.parametrize(
    ("label", "encoding"),
    [
        ("sac à dos", "cp1252"),
        ("Hélène Müller", "cp1252"),
        ("Søren\N{RIGHT SINGLE QUOTATION MARK}s", "cp1252"),
        ("сумка и пальто", "cp1251"),
        ("かばん", "cp932"),
        ("背包 é", "utf-16"),
        ("背包 é", "utf-8"),
    ],
)
def test_excels_csv_and_unicode_text_are_read(read, label, encoding):
    (row,) = read(f"path\tlabel\r\na.mp4\t{label}\r\n".encode(encoding))
    assert row["label"] == label


labels = st.text(st.characters(exclude_categories=["C", "Z"]), min_size=1, max_size=8)


@given(
    st.lists(labels, min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_any_label_survives_any_dialect(tmp_path, texts, separator, quoting):
    with (tmp_path / "t.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator, quoting=quoting).writerows(
            [("path", "label"), *(("a", t) for t in texts)]
        )
    assert [row["label"] for row in read_table(tmp_path / "t.csv", ["path", "label"])] == texts
