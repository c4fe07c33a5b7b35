"""The forms in which people save a board, as functions from its rows of cells to text."""

from string import ascii_uppercase


def joined(separator, start="", end=""):
    return lambda rows: "\n".join(start + separator.join(row) + end for row in rows)


def nested(start, end, row_start="[", row_end="]", between=",\n ", cell="{}"):
    return lambda rows: (
        start + between.join(row_start + ", ".join(map(cell.format, row)) + row_end for row in rows) + end
    )


def labelled(separator, corner, column, row, bars=False):
    def dress(rows):
        table = [[corner, *map(column, range(len(rows[0])))], *([row(r), *cells] for r, cells in enumerate(rows))]
        if not bars:
            return joined(separator)([[cell.rjust(5 * (separator == " ")) for cell in cells] for cells in table])
        return joined(" | ", "| ", " |")([table[0], ["---"] * len(table[0]), *table[1:]])

    return dress


def boxed(rows):
    rule = "+---" * len(rows[0]) + "+"
    return "\n".join([rule, *(f"| {' | '.join(row)} |\n{rule}" for row in rows)])


def from_one(index):
    return str(index + 1)


def letter(index):
    return ascii_uppercase[index]


LAYOUTS = {
    "touching": joined(""),
    "spaced": joined(" "),
    "indented": joined("  ", "    "),
    "commas": joined(","),
    "semicolons": joined(";"),
    "tabs": joined("\t"),
    "quoted": joined('","', '"', '"'),
    "each row in quotes": joined(",", '"', '"'),
    "a sheet with margins": joined(",", ",,", ","),
    "bars": joined(" | "),
    "latex": lambda rows: "\\begin{pmatrix}\n" + joined(" & ", end=" \\\\")(rows) + "\n\\end{pmatrix}",
    "strings": lambda rows: str(["".join(row) for row in rows]),
    "full-width commas": joined("\uff0c"),
    "a list on each line": joined(", ", "[", "]"),
    "each cell in brackets": joined("][", "[", "]"),
    "boxed": boxed,
    "slashes": lambda rows: "/".join(map("".join, rows)),
    "python": nested("board = [", "]", cell="'{}'"),
    "numpy": nested("array([", "], dtype='<U1')", cell="'{}'"),
    "javascript": nested("const grid = [\n", ",\n];", cell='"{}"'),
    "java": nested("char[][] grid = new char[][] {\n", "\n};", "{", "}", cell="'{}'"),
    "tuples": nested("(", ")", "(", ",)", cell="'{}'"),
    "matlab": lambda rows: "A = [" + "; ".join(map(" ".join, rows)) + "];",
    "pandas' csv": labelled(",", "", str, str),
    "pandas' print": labelled(" ", "", str, str),
    "r": labelled(" ", "", lambda c: f"[,{c + 1}]", lambda r: f"[{r + 1},]"),
    "chess": labelled(" ", "", letter, from_one),
    "named": labelled(";", "row", lambda c: f"c{c + 1}", from_one),
    "markdown": labelled("", "r/c", from_one, from_one, bars=True),
    "row names": lambda rows: "\n".join(f"Row {r + 1}: {' '.join(row)}" for r, row in enumerate(rows)),
}
ABOVE = [
    "",
    "Level 12\n",
    "Lights On\n\n",
    "Уровень первый\n",
    "第1关\n",
    "2026-03-01\n",
    "Tray two\n========\n",
    "# my board\n",
    "#12\n",
    "Level,3\n",
]
BELOW = ["", "", "\n", "\n\nThanks for any help!", "\n(from the newspaper)", "\n[9 rows x 9 columns]"]
WRAPPINGS = [
    str,
    str,
    "```\n{}\n```\n".format,
    "\ufeff{}\r\n".format,
    lambda text: text.replace("\n", "\r\n"),
    lambda text: text.replace(" ", "\xa0"),
    lambda text: text.replace("\n", "  \n"),
]


def with_a_slip(random, rows):
    row = random.choice(rows)
    row[random.randrange(len(row))] = random.choice(["O", "l", "q", "7", "NaN", "#DIV/0!"])


def with_a_cell_lost(random, rows):
    row = random.choice(rows)
    del row[random.randrange(len(row))]


def with_a_cell_doubled(random, rows):
    row = random.choice(rows)
    row.insert(0, row[0])


def with_a_row_in_other_symbols(random, rows):
    row, (off, on) = random.choice(rows), random.choice([("O", "W"), ("dark ", "lit "), ("no ", "yes ")])
    row[:] = [on if cell == row[0] else off for cell in row]


CELL_DAMAGE = [with_a_slip, with_a_cell_lost, with_a_cell_doubled, with_a_row_in_other_symbols]
LINE_DAMAGE = [
    lambda line: f"  {line}",
    lambda line: f"{line} look here",
    lambda line: f"Start: {line}",
    lambda line: f"{line}\nstates: 3",
    lambda line: line.replace(" ", "  ", 1),
    lambda line: line.replace(",", ";"),
    lambda line: line.replace(" ", ""),
]
