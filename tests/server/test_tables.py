"""CSV, and titles above a map in text."""

import json
from urllib.parse import quote

import pytest

CELLS = [[0, 1, 0, 0], [1, 0, 0, 1], [0, 0, 1, 1]]
ROWS = ["0100", "1001", "0011"]


def table(separator=",", spell=str, before="", after=""):
    return "".join(before + separator.join(map(spell, row)) + after + "\n" for row in CELLS)


def labelled(heading, first):
    return heading + "".join(f"{first + y},{line}\n" for y, line in enumerate(table().split()))


PLAIN = {
    **{repr(separator): table(separator) for separator in [",", ";", "\t", "|", " ", ", ", "  "]},
    "bom and crlf": table().replace("\n", "\r\n").encode("utf-8-sig"),
    "unicode text": table("\t").replace("\n", "\r\n").encode("utf-16"),
    "cr": table().replace("\n", "\r"),
    "trailing separators": table(after=",,"),
    "trailing but for the last": table(after=",")[:-2],
    "away from the corner": ";;;;;\n" + table(";", before=";;") + ";;;;;\n",
    "blank lines": "\n" + table(after="\n \n,,,"),
    "quotes": table(spell='"{}"'.format),
    "reals": table(" ", "{:.18e}".format),
    "decimal commas": table(";", "{},00".format),
    "booleans": table(spell=lambda cell: ["FALSE", "True"][cell]),
    "no-break spaces": table(spell="{}\u00a0".format),
}
HEADED = {
    "a title": "Level one\n" + table(),
    "a padded title": "Level 1,,,\n,,,\n" + table(),
    "a title with a comma": "Level one, east wing\nSaved on,2024-01-02\n" + table(";"),
    "a title with a value": "Level,1\n" + table(),
    "a title in latin-1": ("Café\n" + table()).encode("latin-1"),
    "a comment": "# made by numpy\n" + table(" "),
    "sep": "sep=;\n" + table(";"),
    "letters": "A,B,C,D\n" + table(),
    "pandas": labelled(",0,1,2,3\n", 0),
    "r": labelled('"","V1","V2","V3","V4"\n', 1),
}


def read(server, body, options=""):
    summary = server.put("table" + options, body)
    exported = server.get("/v1/maps/table/export").json
    return exported.get("rows") or exported["cells"], summary


@pytest.mark.parametrize("name", [*PLAIN, *HEADED])
def test_a_table_as_saved_reads_like_a_clean_one(server, name):
    rows, summary = read(server, {**PLAIN, **HEADED}[name])
    assert (rows, summary["import"]["format"], summary["walkable_cells"]) == (ROWS, "csv", 7)
    assert bool(summary["warnings"]) == (name in HEADED)
    assert all("heading" in warning for warning in summary["warnings"])


@pytest.mark.parametrize("options", ["", "blocked=1", 'costs={"2":5}'])
@pytest.mark.parametrize("title, choices", [("", ["0", "1"]), ("Level one\n\n", ["1", "3"])])
def test_a_row_that_counts_may_be_a_heading(server, refused, options, title, choices):
    body = title + "0,1,2\n0,0,1\n"
    refused(server.request("PUT", f"/v1/maps/table?{options}", body), "ambiguous_map", "0,1,2",
            field="heading_lines", choices=choices)
    for choice, expected in zip(choices, [["012", "001"], ["001"]]):
        rows, summary = read(server, body, f'?heading_lines={choice}&costs={{"2":5}}')
        assert (rows, summary["warnings"]) == (expected, [])


def test_heading_lines_overrules_the_look_of_a_line(server):
    assert read(server, table(), "?heading_lines=1")[0] == ROWS[1:]
    assert read(server, HEADED["pandas"], "?heading_lines=1")[0] == ROWS
    assert read(server, "a,b\nb,b\n", "?heading_lines=0&blocked=a")[0] == ["ab", "bb"]


def test_empty_cells(server):
    rows, summary = read(server, ",,\n#,,\n,,\n,#,\n")
    assert rows == ["..", "#.", "..", ".#"]
    assert ["dropped" in summary["warnings"][0], summary["warnings"][1][-3:]] == [True, ": 6"]
    assert read(server, "#,,#\n,#\n")[0] == ["#.#", ".#."]
    rows, summary = read(server, "0,0,\n,0,\n,,\n", "?empty=blocked")
    assert (rows, summary["warnings"]) == (["00#", "#0#", "###"], [])


def test_other_values_need_a_price_or_a_list(server, refused):
    body = "7,7,7\n-1,1,mud\n"
    refused(server.request("PUT", "/v1/maps/table", body), "ambiguous_map", '"7" has no price',
            field="blocked", choices=["7", "-1", "1", "mud"])
    cells, summary = read(server, body, '?blocked=7.0,8&costs={"mud":3}')
    assert cells == [[7, 7, 7], [-1, 1, "mud"]]
    assert summary["costs"] == {"#": None, ".": 1, "7": None, "-1": 1, "1": 1, "mud": 3}
    assert summary["warnings"] == ['no cell has the value "8"']
    assert read(server, "0,2,1\n0,0,0\n", '?costs={"2":5}')[0] == ["021", "000"]
    assert read(server, "sky,sky\nwall,sky\n", "?blocked=wall")[1]["walkable_cells"] == 3
    assert read(server, "0\n1\n", "?format=csv")[0] == ["0", "1"]


@pytest.mark.parametrize("body, options, rows", [
    ("# . #\n. . #\n", "", ["#.#", "..#"]),
    ("# # #\n# # #\n", "", ["# # #", "# # #"]),
    ("# . #\n#   #\n", "", ["# . #", "#   #"]),
    ("#####\n# . #\n# . #\n", "", ["#####", "# . #", "# . #"]),
    (". ..\n#. #\n", "", [". ..", "#. #"]),
    (".,.\n#,.\n", '?costs={",":2}', [".,.", "#,."]),
    (".|.\n#|.\n", '?costs={"|":null}', [".|.", "#|."]),
    (". .\n# .\n", "?format=text", [". .", "# ."]),
])
def test_text_is_told_from_a_table(server, body, options, rows):
    assert read(server, body, options)[0] == rows


@pytest.mark.parametrize("title", ["Cave\n", "The cave\n========\n\n", "# level two\n", "12 2\n\n",
                                   "Höhle, zweite Ebene\r\n"])
def test_a_title_above_text(server, title):
    width = 5 if title.startswith("12") else 4
    rows, summary = read(server, title + "#" * width + "\n" + "." * width + "\n")
    assert rows == ["#" * width, "." * width] and "title" in summary["warnings"][0]


@pytest.mark.parametrize("body, code, words, place", [
    ("0,1,0\n0,1\n0,0,0\n", "invalid_map", "2 cells, expected 3", {"line": 2}),
    ("0,1\n\n0,1,1\n", "invalid_map", "3 cells, expected 2", {"line": 3}),
    ("0,1,00,1,0", "invalid_map", "curl -d", {}),
    ("S,0,1\n0,0,1\n", "ambiguous_map", '"S"', {}),
    ("start,0,1\n0,0,1\n", "ambiguous_map", '"start"', {}),
    (b"0,1\n0,0\n0,\xe9\n", "invalid_map", "UTF-8", {"line": 3}),
    ("".join(f"0,{i}\n" for i in range(1100)), "too_large", "1024", {}),
    ("0," * 40000 + "\n", "too_large", "32768", {}),
    ("~~~~\n....\n", "invalid_map", '"~" at cell (0, 0)', {"line": 1}),
    ("Title\nS..#\n....\n", "invalid_map", '"S" at cell (0, 0)', {"line": 2}),
], ids=lambda value: str(value)[:20])
def test_a_broken_table_is_explained(server, refused, body, code, words, place):
    refused(server.request("PUT", "/v1/maps/broken", body), code, words, **place)


@pytest.mark.parametrize("value", ["#DIV/0!", "#N/A", "#NV", "#ЗНАЧ!", "Err:502", "###", "NaN",
                                   "-nan", "inf", "NA", "null", "None", "-1.#IND"])
@pytest.mark.parametrize("rows, line", [("{},0,1\n0,0,1\n", 1), ("0,0,1\n0,0,1\n1,0,{}\n", 3)])
def test_an_error_among_numbers_does_not_become_floor(server, refused, value, rows, line):
    body = rows.format(value).encode()
    refused(server.request("PUT", "/v1/maps/table?format=csv&blocked=1", body), "ambiguous_map",
            value, field="blocked", line=line)
    listed = server.put(f"table?format=csv&blocked=1,{quote(value)}", body)
    priced = server.put(f"table?format=csv&blocked=1&costs={quote(json.dumps({value: 1}))}", body)
    assert priced["walkable_cells"] == listed["walkable_cells"] + 1
    assert listed["warnings"] == priced["warnings"] == []


def test_other_words_are_open_and_told_among_numbers(server, refused):
    summary = server.put("table?blocked=1", "0,1,0\nS,0,door\n")
    assert summary["walkable_cells"] == 5 and '"S" on line 2' in summary["warnings"][0]
    assert server.put("table?blocked=wall", "wall,wall\nnone,wall\n")["warnings"] == []
    refused(server.request("PUT", "/v1/maps/table?blocked=wall", "wall,wall\ngrass,#REF!\n"),
            "ambiguous_map", "#REF!", line=2)
