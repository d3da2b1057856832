from fractions import Fraction

import pytest

from rankone.numeric import InputError, spreadsheet
from rankone.numeric.spreadsheet import Sheet, read_exact

ROWS = [
    {"value": Fraction(-3, 2), "weight": Fraction(1, 4)},
    {"value": Fraction(2501, 2), "weight": Fraction(3, 4)},
]


@pytest.fixture
def read(tmp_path):
    def call(content):
        (path := tmp_path / "prior.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_exact(path, {"value": (), "weight": ("probability",)}, {"variance": ()}, max_rows=5)

    return call


@pytest.mark.parametrize(
    "content",
    [
        "value,weight\n-1.5,0.25\n1250.5,0.75\n",
        "\ufeffValue , WEIGHT\r\n-1.5 , 0.25\r\n\r\n1250.5 , 0.75",
        "value,weight\r-1.5,0.25\r1250.5,0.75\r",
        "My prior, second try\nrho,0.02\n\nvalue,weight,\n-1.5,0.25,\n,,\n1250.5,0.75,\n",
        "sep=;\nvalue;weight\n-1,5;0,25\n1.250,5;0,75\n",
        'value,weight\n"-1,5","0,25"\n"1250,5","0,75"\n',
        'value,weight\n-1.5,25%\n"1,250.5",75%\n',
        "probability\tremark\tvalue (V)\n1/4\tthe rare one\t−1.5\n3/4\t\t1250.5\n",
        'value,weight,remark\n-1.5,0.25,"two\nlines"\n1250.5,0.75,\n',
        ",value,weight,variance\n0,-1.5,0.25,\n1,1250.5,0.75,\n",
        "# value weight\n-1.5e+00 2.5e-01\n# a comment, 1 2\n1.2505e+03 7.5e-01\n",
        "# value weight\n-1.5,0.25\n1250.5,0.75\n",
        "% value weight\n  -1.5D0   2.5f-1\n   1.2505*^3\t  0.75\n",
        "Größe\nvalue,weight\n-1.5,0.25\n1250.5,0.75\n".encode("cp1252"),
    ],
)
def test_ordinary_variants_read_alike(read, content):
    assert read(content) == ROWS


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "no row with two numbers"),
        ("1,2\n3,4\n", "it has no header"),
        ("value,mass\n1,2\n", "needs a column named weight; its columns are value, mass"),
        ("value,weight,Weight\n1,2,3\n", "more than one column named weight"),
        ("value,weight\nabout 1,2\n3,4\n", "line 2: value must be a number"),
        ("value,weight\n1,2\n#N/A,4\n", "line 3: value must be a number"),
        ("value,weight\n1,2\n3\n", "line 3: weight must be a number"),
        ("value,weight\n1,0,5\n2,0,5\n", "line 2: 3 cells in a table of 2 columns"),
        ("value;weight\n1,250;1\n2;1\n", "line 2: cannot tell the decimal mark of 1,250"),
        ("value;weight\n0,5;1\n0.7;1\n", "cannot tell the decimal mark"),
        ('value,weight,remark\n1,2,"open\n3,4,\n5,6,\n', "line 2: a quotation mark is not closed"),
        ("value,weight\n" + "1,2\n" * 6, "more than 5 rows"),
        ("value,weight\n1,2\n".encode("utf-16"), "UTF-16"),
        (b"PK\x03\x04\x00\x00", "workbook"),
    ],
)
def test_the_message_names_the_cause(read, content, words):
    with pytest.raises(InputError, match=words):
        read(content)


def test_cells_keep_their_printed_digits_and_their_lines(tmp_path):
    (path := tmp_path / "results.txt").write_text("title\n\n1,00;0,5000\n\n2,50;1,0D-03\n")
    lines, cells = Sheet(path).columns(0, 1)
    assert (list(lines), cells) == ([3, 5], [["1.00", "2.50"], ["0.5000", "1.0e-03"]])


def test_files_that_cannot_be_read(read, tmp_path, monkeypatch):
    for path in (tmp_path, tmp_path / "absent.csv"):
        with pytest.raises(InputError, match="cannot read"):
            Sheet(path)
    monkeypatch.setattr(spreadsheet, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="larger than"):
        read("value,weight\n1,2\n")
