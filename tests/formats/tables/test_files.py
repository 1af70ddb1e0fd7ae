import bz2
import datetime
import gzip
import io
import lzma
import re
import sys
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dlsym.core.deadline import Deadline
from dlsym.core.errors import InputError, LimitError, Undecided
from dlsym.formats.cells.times import parse_time
from dlsym.formats.files import read_stream
from dlsym.formats.samples.reading import read_labelled
from dlsym.formats.tables import binary, table
from dlsym.formats.tables.grid import Request
from dlsym.formats.tables.reading import read_table, text_table
from tests.formats.contents import contents, read_sample, written

CLEAN = "size,city,ok,class\n1.5,Köln,1,a\n1200,NA,0,b\n,01,1,a\n"
EXPECTED = (
    {
        "size": ("number", [1.5, 1200, None]),
        "city": ("text", ["Köln", "NA", "01"]),
        "ok": ("boolean", [True, False, True]),
    },
    ["a", "b", "a"],
)
SAME = {
    "clean": CLEAN,
    "semicolons": "size;city;ok;class\n1,5;Köln;1;a\n1.200;NA;0;b\n;01;1;a\n",
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": "size city ok class\n1.5  Köln 1 a\n1200 NA   0 b\n?    01   1 a\n",
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "ctrl-z": CLEAN.rstrip() + "\x1a",
    "blank rows": "\n" + CLEAN.replace("\n", "\n,,,\n \n"),
    "stray spaces": CLEAN.replace(",", " , "),
    "spellings": "size,city,ok,class\n1.50,Köln,TRUE,a\n1.2e3,NA,no,b\nNA,01,Yes,a\n",
    "money": 'size,city,ok,class\n$1.50,Köln,y,a\n"$1,200",NA,n,b\n?,01,y,a\n',
    "full-width digits": CLEAN.replace("1200", "１２００"),
    "customer number": "Kunden-Nr.,size,city,ok,class\n17,1.5,Köln,1,a\n4,1200,NA,0,b\n9,,01,1,a\n",
    "title": "Report\n\n" + CLEAN,
    "padded title": "Report,,,\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "repeated header": CLEAN + "size,city,ok,class\n",
    "index": ",size,city,ok,class\n0,1.5,Köln,1,a\n1,1200,NA,0,b\n0,,01,1,a\n",
    **{
        f"all quoted, between {sign!r}": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN).replace(",", sign)
        for sign in ",;\t|"
    },
    "cp1252": CLEAN.encode("cp1252"),
    **{name: CLEAN.encode(name) for name in ("utf-16", "utf-16-le", "utf-32")},
    "unicode text of Excel": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode("cp1252")),
    "write.table": '"size" "city" "ok" "class"\n"1" 1.5 "Köln" TRUE "a"\n"2" 1200 "NA" FALSE "b"\n'
    '"3" NA "01" TRUE "a"\n',
    "write.table with decimal commas": '"size" "city" "ok" "class"\n"a, b" 1,5 "Köln" TRUE "a"\n'
    '"c" 1200 "NA" FALSE "b"\n"d" NA "01" TRUE "a"\n',
    "spaces at the ends": "size city ok class \n1 1.5 Köln 1 a \n2 1200 NA 0 b\n3 ? 01 1 a \n",
    "write.table with tabs": "size\tcity\tok\tclass\n1\t1.5\tKöln\t1\ta\n2\t1200\tNA\t0\tb\n3\t\t01\t1\ta\n",
    "arff": "% Rows\n@RELATION 'a b'\n\n@ATTRIBUTE\tsize\tREAL % cm\n@attribute 'city' string\n"
    "@attribute ok{0,1}\n@attribute class { a , 'b' }\n@data\n1.5, 'Köln', 1, a % first\n"
    "% gap\n1200,NA,0,b\n?,01,1,a\n",
    "sparse arff": "@relation r\n@attribute size numeric\n@attribute city {Köln,NA,01}\n"
    "@attribute ok integer\n@attribute class {a,b}\n@data\n{0 1.5, 2 1}\n{0 1200,1 NA,3 b}\n{0 ?,1 01,2 1}\n",
    "id": "ID,size,city,ok,class\n17,1.5,Köln,1,a\n4,1200,NA,0,b\n9,,01,1,a\n",
}


@pytest.mark.parametrize("variant", SAME)
def test_a_file_as_people_save_it_reads_like_the_clean_one(tmp_path, variant):
    assert contents(written(tmp_path, SAME[variant])) == EXPECTED


@pytest.mark.parametrize(
    ("text", "cause", "options"),
    [
        ("a,y\n\u3041,1\n\u300c,0".encode("shift_jis"), "line 3 is not Unicode .* --encoding", None),
        (b"\x89PNG\r\n\x1a\n\0\0", "line 1 is not Unicode", None),
        ("a,y\n1,p\0\n", "line 2 holds a NUL", None),
        ("Sales, by town, 2024\n" + CLEAN, "--skip-rows", {"skip_rows": 1}),
        ("what,what,where,where\n" + CLEAN, "repeats the name what.*--skip-rows", {"skip_rows": 1}),
        ("Report, final\nname,2023,y\nu,1,p\nw,2,q\n", "line 2 has 3 cells.*--skip-rows", None),
        ("size,size,out\n1,2,y\n5,6,p\n7,8,q\n", "repeats the name size", None),
        (b"t.csv".ljust(257, b"\0") + b"ustar", "tar archive", None),
        ("a,y\n1,0\n2,NA\n3,1\n", 'line 3, column y: "NA" looks like a missing label', None),
        ("a,y\n1,yes\n2,-\n3,no\n", "line 3.*missing label", None),
        ("a,y\n1,spam\n2,N/A\n3,ham\n", "line 3.*missing label", None),
        ("a,y\n1,spam\n2,#REF!\n3,ham\n", "line 3.*missing label", None),
        ('a,b,y\n"Big TV,3,a\npizza,2,b\nnail 3",1,b\n', "lines 2 to 4.*--no-quotes", None),
        ('a,b,y\n"Big" TV,3,a\n', "line 2 has a stray.*--no-quotes", None),
        (CLEAN.replace(",", ":"), "--separator", {"separator": ":"}),
        ("size;ok\n1.200;a\n7;b\n", "line 2, column size.* --decimal", None),
        ("1,2,a\n3,4,a\n", "--no-header", None),
        ("5.1,3.5,rare\n4,2,common\n", "--no-header", None),
        ("p,q\np,q\nr,s\n", "--no-header", None),
        ("age,height,y\nyears,cm,kind\n30,180,a\n40,170,b\n", "line 2 looks like a second header", None),
        ("a,b,y\n,-,\n1,2,p\n3,4,q\n", "line 2 looks like a second header", None),
        ("a,y\n1,1\n1,0\nTotal,1\n", "line 4 looks like a total", None),
        ("a,y\n$5,p\n€5,q\n", "line 3, column a.*amounts in", None),
        ("", "empty", None),
        ("a,b\n", "no rows", None),
        ("a,b,c\n1,2,3\n1,2\n", "line 3 has 2 cells, but line 1 has 3", None),
        ("a,b\n1,2\n\n1,2,3\n1,2\n", "line 4 has 3 cells", None),
        ("a,,c\n1,2,3\n", "column 2 no name", None),
        ('a,b\n"1,2\n3,4\n', "line 2 has a stray or unclosed quote", None),
        ("a,b\n1,x\n2,\n", "line 3, column b: the label is missing", None),
        ("a,b\n1,x\n#DIV/0!,y\n", "line 3, column a.*--categorical", None),
        ("a,b\n1.5,x\n2,x\n3,x\n4,x\n5 kg,y\n", "line 6, column a.*stands among numbers", None),
        ("a,b\n1e999,x\n2,y\n", "line 2, column a.*too large", None),
        ("a,b\n9007199254740992,x\n9007199254740993,y\n", "beyond 15 digits", None),
        ("a;b\n1,5;x\n2.5;y\n", "another decimal mark", None),
        ("a,b\n" + "".join(f"1,{i}\n" for i in range(30)), "--label", None),
        (b"PK\x03\x04 and no more", "damaged or cut short", None),
        (b"PAR1\0 and no more", "not a Parquet", None),
        (b"\xd0\xcf\x11\xe0", "save it as xlsx", None),
    ],
)
def test_an_unclear_file_is_refused_with_its_cause(tmp_path, text, cause, options):
    path = written(tmp_path, text)
    with pytest.raises(InputError, match=cause):
        read_sample(path)
    if options:
        assert contents(path, **options) == EXPECTED


def test_the_decimal_mark_comes_from_the_option_or_from_other_columns(tmp_path):
    path = written(tmp_path, "a;y\n1.200;p\n7;q\n")
    assert contents(path, decimal=",")[0]["a"][1] == [1200, 7]
    assert contents(path, decimal=".")[0]["a"][1] == [1.2, 7]
    assert contents(written(tmp_path, "a;b;y\n1.200;12,5%;p\n7;3%;q\n"))[0] == {
        "a": ("number", [1200, 7]),
        "b": ("number", [0.125, 0.03]),
    }


def test_the_header_options_settle_what_the_first_line_is(tmp_path):
    path = written(tmp_path, "5,a\n7,a\n")
    assert contents(path, header=False) == ({"x1": ("number", [5, 7])}, ["a", "a"])
    assert contents(path, header=True) == ({"5": ("number", [7])}, ["a"])


def test_columns_are_chosen_by_name(tmp_path):
    path = written(tmp_path, CLEAN)
    assert contents(path, label="OK", categorical="size", ignore="city,class") == (
        {"size": ("text", ["1.5", "1200", None])},
        [1, 0, 1],
    )
    with pytest.raises(InputError, match="lacks the column colour; it has size, city, ok, class"):
        read_sample(path, label="colour")


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["10", "-2"], [10, -2]),
        (["01", "1"], ["01", "1"]),
        (["0.5", "1.0"], [0.5, 1.0]),
        (["1.10", "1.1"], ["1.10", "1.1"]),
        (["None", "-", "Na"], ["None", "-", "Na"]),
        (["Yes", "no", "yes"], ["Yes", "no", "Yes"]),
    ],
)
def test_labels_keep_their_own_values(tmp_path, cells, labels):
    _, read = contents(written(tmp_path, "x,y\n" + "".join(f"1,{cell}\n" for cell in cells)))
    assert repr(read) == repr(labels)


@pytest.mark.parametrize(
    ("cells", "column"),
    [
        (["yes", "No", "?", "YES"], ("text", ["yes", "No", None, "yes"])),
        (["1", "0", "NA"], ("text", ["1", "0", None])),
        (["T", "t"], ("text", ["T", "t"])),
        (["n", "f"], ("text", ["n", "f"])),
        (["2", "3", "4", "5more"], ("text", ["2", "3", "4", "5more"])),
        (["01", "1", "2"], ("text", ["01", "1", "2"])),
        (["2", "2.0", "-0", "0"], ("number", [2, 2, 0, 0])),
    ],
)
def test_the_kind_of_a_column(tmp_path, cells, column):
    assert contents(written(tmp_path, "x,y\n" + "".join(f"{c},1\n" for c in cells)))[0]["x"] == column


def test_columns_that_name_the_rows_are_left_out_unless_kept(tmp_path):
    rows = "".join(f"{i},who{i},{i * i},{i % 2}\n" for i in range(1, 13))
    path = written(tmp_path, "case,person,weight,y\n" + rows)
    assert read_labelled(path).row_names == ("case", "person")
    assert list(contents(path, keep=["case"])[0]) == ["case", "weight"]


def test_skipped_lines_are_noted(tmp_path):
    notes = read_labelled(written(tmp_path, "Title\na,b,y\n1,2,p\n,,\na,b,y\n3,4,q\n\n")).table.notes
    assert notes == ("Skipped line 1 as a title.", "Skipped as blank, or as the header again: lines 4, 5.")


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert contents("-") == EXPECTED


def test_a_workbook(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    rows = [[1.5, "Köln", True, "a"], [1200, "NA", False, "b"], [None, "01", True, "a"]]
    for row in [["Report"], [], ["size", "city", "ok", "class"], *rows]:
        book.active.append([None, *row])
    other = book.create_sheet("days")
    for row in [["day", "y"], [datetime.datetime(2024, 1, 31), 1]]:
        other.append(row)
    book.save(path := tmp_path / "book.xlsx")
    assert contents(path) == EXPECTED
    assert "first of 2 sheets" in read_labelled(path).table.notes[0]
    assert contents(path, sheet="days") == ({"day": ("number", [parse_time("2024-01-31")])}, [1])
    with pytest.raises(InputError, match="lacks the sheet"):
        read_sample(path, sheet="nights")


def test_dashes_are_a_row_if_other_rows_have_them(tmp_path):
    assert contents(written(tmp_path, "a,y\n-,-\nx,+\n-,+\n"))[1] == ["-", "+", "+"]


@pytest.mark.parametrize(
    ("stored", "cell"), [(b"><f>A2</f><v>7</v>", 7), (b' t="str"><f>A2</f><v></v>', None), (None, None)]
)
def test_a_formula_counts_as_its_stored_result_and_needs_one(tmp_path, stored, cell):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in [["a", "y"], [5, "p"], ["=A2", "q"], [None, "p"]]:
        book.active.append(row)
    book.active["A4"].number_format = "0.00"
    book.create_sheet("hidden", 0).sheet_state = "hidden"
    book.save(path := tmp_path / "scripted.xlsx")
    if stored is None:
        with pytest.raises(InputError, match="cell A3 has no stored result"):
            read_sample(path)
        return
    with ZipFile(path) as old, ZipFile(saved := tmp_path / "saved.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"><f>A2</f>(<v ?/>|<v></v>)", stored, old.read(name)))
    assert contents(saved)[0] == {"a": ("number", [5, cell, None])}


def test_a_parquet_file_without_the_index_that_pandas_stored(tmp_path):
    columns = {name: values for name, (_, values) in EXPECTED[0].items()} | {"class": EXPECTED[1]}
    pytest.importorskip("pandas").DataFrame(columns, index=[7, 3, 5]).to_parquet(tmp_path / "t")
    assert contents(tmp_path / "t") == EXPECTED


def test_the_limit_on_a_parquet_file_holds_after_decompression(tmp_path, monkeypatch):
    pytest.importorskip("pandas").DataFrame({"a": ["x" * 100_000]}).to_parquet(tmp_path / "t")
    monkeypatch.setattr(binary, "MAX_PARQUET_BYTES", 50_000)
    with pytest.raises(LimitError, match="decompressed"):
        read_table(tmp_path / "t")


def test_a_missing_extra_names_its_install_command(tmp_path, monkeypatch):
    with ZipFile(path := tmp_path / "book.xlsx", "w") as book:
        book.writestr("[Content_Types].xml", "")
    with pytest.raises(InputError, match="not an xlsx"):
        read_sample(path)
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(InputError, match=r"pip install 'dlsym-logic\[excel\]'"):
        read_sample(path)


@pytest.mark.parametrize("limit", ["ROWS", "COLUMNS", "CELLS"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(table, f"MAX_{limit}", 2)
    with pytest.raises(LimitError, match=limit.lower()):
        read_sample(written(tmp_path, CLEAN))


def test_a_long_file_is_read_in_batches_and_within_the_deadline(tmp_path):
    values = [i % 1000 // 7 for i in range(120_000)]
    path = written(tmp_path, "x,y\n" + "".join(f"{v},{v % 3}\n" for v in values))
    assert contents(path) == ({"x": ("number", values)}, [v % 3 for v in values])
    with pytest.raises(Undecided, match="while reading"):
        read_sample(path, deadline=Deadline(1e-9))


def test_a_wide_file_is_read_within_the_deadline(tmp_path):
    names = [f"c{i}" for i in range(3000)]
    path = written(tmp_path, ",".join(names) + "\n" + (",".join("7" * 3000) + "\n") * 80)
    assert read_table(path).names == tuple(names)
    with pytest.raises(Undecided, match="while reading"):
        read_table(path, Deadline(1e-9))


@given(st.lists(st.lists(st.text('ab01.,;"\t -e?%\r', max_size=4), max_size=4), max_size=6))
def test_any_text_gives_a_consistent_sample_or_one_line(rows):
    data = "\n".join(map(",".join, rows)).encode()
    try:
        sample = read_sample(text_table(data, Request({}, Deadline())))
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert {len(column) for column in sample.columns} == {len(sample)}


def test_a_guessed_encoding_is_noted_with_words_as_they_were_read(tmp_path):
    path = written(tmp_path, "city,y\nParis,1\nKraków,0\nŁódź,0\n".encode("cp1250"))
    assert read_table(path).notes == (
        'Read as Windows-1252, in which line 3 has "Kraków", line 4 has "£ódŸ"; '
        "if that is wrong, pass --encoding.",
    )
    assert contents(path, encoding="cp1250")[0]["city"][1][2] == "Łódź"
    assert read_table(path, encoding="cp1250").notes == ()


def test_repeated_names_are_numbered_as_pandas_does(tmp_path):
    read = read_table(written(tmp_path, "a,b,a,a.1,a,y\n1,2,3,4,5,p\n1,2,3,4,5,p\n"))
    assert read.names == ("a", "b", "a.2", "a.1", "a.3", "y")
    assert "called a.2, a.3" in read.notes[0]


def test_quotes_that_enclose_no_cell_are_text(tmp_path):
    rows = 'item,size,y\n"Big TV,3,a\npizza,2,b\nnail 3",1,b\nfoo,1,a\n'
    items = ("text", ['"Big TV', "pizza", 'nail 3"', "foo"])
    assert contents(written(tmp_path, rows.replace(",", "\t")))[0]["item"] == items
    assert contents(written(tmp_path, rows), quotes=False)[0]["item"] == items
    assert read_table(written(tmp_path, rows), quotes=True).rows == 2


@pytest.mark.parametrize("separator", ",\t")
def test_a_quoted_cell_may_hold_lines_separators_and_quotes(tmp_path, separator):
    cell = 'one, "two"\nthree'.replace(",", separator)
    text = 'n,note,y\n1,"one, ""two""\nthree",a\n2,four,b\n'.replace(",", separator)
    assert contents(written(tmp_path, text))[0]["note"][1] == [cell, "four"]


def test_r_may_name_the_rows_in_words_and_write_one_column(tmp_path):
    path = written(tmp_path, '"a" "y"\n"Mazda RX4" "u" "p"\n"Fiat" "v" "q"\n')
    assert contents(path) == ({"a": ("text", ["u", "v"])}, ["p", "q"])
    assert read_table(written(tmp_path, '"a"\n"1" 5\n"2" 7\n')).names == ("", "a")


def test_r_escapes_quotes_with_a_backslash(tmp_path):
    path = written(tmp_path, '"a" "y"\n"1" "6\\" nail" "p"\n"2" "tack" "q"\n')
    assert contents(path) == ({"a": ("text", ['6" nail', "tack"])}, ["p", "q"])


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("a,b\n,\n1,x\n\n2,y\n,\n\n", [2, 3, 5, 6]),
        ('a\n\n1\n""\n\n2\n\n', [2, 3, 4, 5, 6]),
        ("a\tb\n\t\n1\tx\n", [2, 3]),
        ("a,b\n" + "1,x\n" * 300 + " , \n", list(range(2, 303))),
    ],
    ids=["two columns", "one column", "tabs", "far down"],
)
def test_a_row_of_empty_cells_is_a_row_to_predict(tmp_path, text, lines):
    assert read_table(written(tmp_path, text), empty_rows=True).lines.tolist() == lines


def workbook(folder, rows, merged=()):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in rows:
        book.active.append(row)
    for area in merged:
        book.active.merge_cells(area)
    book.save(path := folder / "book.xlsx")
    return path


def test_merged_cells_have_their_value_but_a_merged_title_is_a_title(tmp_path):
    rows = [["Survey"], ["region", "u", "v", "y"], ["N", 2, None, "a"], [None, 3, 4], ["S", 5, 6, "b"]]
    assert contents(workbook(tmp_path, rows, ["A1:D1", "A3:A4", "B3:C3", "D3:D4"])) == (
        {"region": ("text", ["N", "N", "S"]), "u": ("number", [2, 3, 5]), "v": ("number", [2, 4, 6])},
        ["a", "a", "b"],
    )


def test_a_merged_note_or_group_name_never_becomes_a_row(tmp_path):
    rows = [["u", "v", "y"], ["p", "r", "a"], ["q", "r", "b"]]
    with pytest.raises(InputError, match="line 4, column y: the label is missing"):
        read_sample(workbook(tmp_path, [*rows, ["Source: ours"]], ["A4:C4"]))
    rows = [["size", None, "y"], ["u", "v"], *rows[1:]]
    path = workbook(tmp_path, rows, ["A1:B1", "C1:C2"])
    with pytest.raises(InputError, match="--skip-rows"):
        read_sample(path)
    assert read_table(path, skip_rows=1).names == ("u", "v", "y")


def test_a_cover_sheet_is_passed_over(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for line in "Survey", "Exported today":
        book.active.append([line])
    sheet = book.create_sheet("rows")
    for row in [["a", "y"], [2, "p"]]:
        sheet.append(row)
    book.save(path := tmp_path / "book.xlsx")
    assert contents(path) == ({"a": ("number", [2])}, ["p"])
    assert "first with a table of 2 sheets, rows" in read_table(path).notes[0]


def test_a_workbook_is_read_within_the_deadline(tmp_path, monkeypatch):
    path = workbook(tmp_path, [["a", "y"], [1, "p"]])
    assert read_table(path, Deadline(1e-9)).rows == 1
    monkeypatch.setattr(binary, "POLLED_BYTES", 0)
    with pytest.raises(Undecided, match="while reading the workbook"):
        read_table(path, Deadline(1e-9))


@pytest.mark.parametrize("index", ["a", "r", ["a", "b"]])
def test_the_named_index_of_a_parquet_file_is_a_column(tmp_path, index):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(
        {"a": [5, 3, 3], "b": [*"uvu"], "y": [*"pqq"]}, pandas.RangeIndex(2, 8, 2, name="r")
    )
    (frame if index == "r" else frame.set_index(index)).to_parquet(tmp_path / "t")
    assert contents(tmp_path / "t") == contents(frame.reset_index(drop=index != "r"))
    assert read_table(tmp_path / "t").names[-1] == "y"


def test_a_comment_with_as_many_cells_as_a_row_is_not_taken_for_the_header(tmp_path):
    rows = "1,u\n2,v\n7,v\n"
    with pytest.raises(InputError, match="line 1 looks like a comment"):
        read_table(written(tmp_path, "# exported, today\na,y\n" + rows))
    assert read_table(written(tmp_path, "# a,y\n" + rows)).rows == 3


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("data", [b"", b"a", b"BZh9,y\n0,1\n"])
def test_the_contents_say_whether_a_file_is_compressed(compress, data):
    assert read_stream(io.BytesIO(compress(data)), "it") == data
