"""A seeded table such as a business keeps, in each form that Espalier reads. Files are written when first asked for."""
import csv
import random
import sqlite3
import struct
import subprocess
import zipfile
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime, timedelta
from pathlib import Path

NUMBERS = ["amount", "balance", "rate", "age", "visits", "debt"]
LEVELS = {"region": [f"Region {index}" for index in range(8)], "product": [f"P{index:03}" for index in range(200)],
          "channel": ["web", "shop", "phone"], "y": ["bad", "good"]}
NAMES = NUMBERS + list(LEVELS)
Rows = Iterable[list[str]]


def seeded_rows(count: int) -> Iterator[list[str]]:
    draw = random.Random(count).random
    for _ in range(count):
        a, b, c, d, e, f, g, h, i = (draw() for _ in range(9))
        good = a + b * c + 0.3 * (g < 0.5) + 0.8 * draw() > 1.3
        yield [f"{9000 * a * a:.2f}", f"{1e5 * (b - 0.2):.2f}", f"{c:.4f}", str(18 + int(70 * d)), str(int(30 * e)),
               f"{5000 * f:.2f}", LEVELS["region"][int(8 * g)], LEVELS["product"][int(200 * h)],
               LEVELS["channel"][int(3 * i)], LEVELS["y"][good]]


def write_lines(path: Path, header: str, lines: Iterable[str], ending: str = "\n") -> None:
    with path.open("w", encoding="utf-8", newline=ending) as file:
        file.write(header + "\n")
        file.writelines(line + "\n" for line in lines)


def write_plain(path: Path, rows: Rows) -> None:
    write_lines(path, ",".join(NAMES), map(",".join, rows))


def write_quoted(path: Path, rows: Rows) -> None:
    """Every cell in quotes, and the line ends of Windows."""
    write_lines(path, ",".join(NAMES), ('"' + '","'.join(row) + '"' for row in rows), "\r\n")


def write_european(path: Path, rows: Rows) -> None:
    """Semicolons, decimal commas, and two columns of money such as 1 234,50 €."""
    lines = (";".join([f"{float(cell):_.2f} €" for cell in row[:2]] + row[2:]) for row in rows)
    write_lines(path, ";".join(NAMES), (line.replace(".", ",").replace("_", " ") for line in lines))


def write_dated(path: Path, rows: Rows) -> None:
    """With a day and a moment added."""
    start = datetime(2020, 1, 1)
    moments = ((start + timedelta(seconds=index * 7919 % 10**8), row) for index, row in enumerate(rows))
    write_lines(path, ",".join(["day", "moment", *NAMES]),
                (f"{date.strftime(moment, '%d/%m/%Y')},{moment},{','.join(row)}" for moment, row in moments))


def write_worded(path: Path, rows: Rows) -> None:
    """With a key and a free text added."""
    write_lines(path, ",".join(["key", "remark", *NAMES]),
                (f'C-{index * 7919 % 10**7:07},"Paid {row[0]} by {row[8]}, said ""{row[9]}""",{",".join(row)}'
                 for index, row in enumerate(rows)))


def write_arff(path: Path, rows: Rows) -> None:
    header = ["@relation ledger", *(f"@attribute {name} numeric" for name in NUMBERS),
              *(f"@attribute {name} {{{','.join(map(repr, levels))}}}" for name, levels in LEVELS.items()), "@data"]
    write_lines(path, "\n".join(header), (",".join([*row[:6], repr(row[6]), *row[7:]]) for row in rows))


def write_workbook(path: Path, rows: Rows) -> None:
    strings = NAMES + [level for levels in LEVELS.values() for level in levels]
    index = {text: number for number, text in enumerate(strings)}
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def relations(**targets: str) -> str:
        links = (f'<Relationship Id="{kind}" Type="{kinds}/{kind}" Target="{part}"/>' for kind, part in targets.items())
        return f"<Relationships>{''.join(links)}</Relationships>"

    def row_xml(line: int, row: list[str]) -> bytes:
        cells = (f'<c r="{letter}{line}" t="s"><v>{index[cell]}</v></c>' if cell in index else
                 f'<c r="{letter}{line}"><v>{cell}</v></c>' for letter, cell in zip("ABCDEFGHIJ", row))
        return f'<row r="{line}" spans="1:10">{"".join(cells)}</row>'.encode()

    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("_rels/.rels", relations(officeDocument="workbook.xml"))
        book.writestr("_rels/workbook.xml.rels", relations(worksheet="sheet.xml", sharedStrings="strings.xml"))
        book.writestr("workbook.xml", f'<workbook xmlns:r="{kinds}"><sheet name="Ledger" r:id="worksheet"/></workbook>')
        book.writestr("strings.xml", f"<sst>{''.join(f'<si><t>{text}</t></si>' for text in strings)}</sst>")
        with book.open("sheet.xml", "w") as sheet:
            sheet.write(b"<worksheet><sheetData>" + row_xml(1, NAMES))
            for line, row in enumerate(rows, 2):
                sheet.write(row_xml(line, row))
            sheet.write(b"</sheetData></worksheet>")


def write_sqlite(path: Path, rows: Rows) -> None:
    with sqlite3.connect(path) as database:
        database.execute(f"CREATE TABLE ledger ({' REAL, '.join(NUMBERS)} REAL, {', '.join(LEVELS)})")
        database.executemany(f"INSERT INTO ledger VALUES ({','.join('?' * len(NAMES))})", rows)


def write_stata(path: Path, rows: Rows) -> None:
    """Format 114, with doubles and texts of 8 bytes."""
    with path.open("wb") as file:
        file.write(struct.pack("<4BHI99x", 114, 2, 1, 0, len(NAMES), 0) + bytes([255] * 6 + [8] * 4))
        file.write(b"".join(name.encode().ljust(33, b"\0") for name in NAMES) + bytes(2 * len(NAMES) + 2))
        file.write(b"".join(shown.ljust(49, b"\0") for shown in [b"%10.0g"] * 6 + [b"%8s"] * 4))
        file.write(bytes((33 + 81) * len(NAMES) + 5))
        count = 0
        for count, row in enumerate(rows, 1):
            file.write(struct.pack("<6d8s8s8s8s", *map(float, row[:6]), *map(str.encode, row[6:])))
        file.seek(6)
        file.write(struct.pack("<I", count))


WRITERS: dict[str, Callable[[Path, Rows], None]] = {
    "quoted.csv": write_quoted, "european.csv": write_european, "dated.csv": write_dated, "worded.csv": write_worded,
    "arff": write_arff, "xlsx": write_workbook, "sqlite": write_sqlite, "dta": write_stata}
FORMS = ["csv", *WRITERS, "sav", "sas7bdat"]


def ledger(count: int, form: str = "csv") -> str:
    """The name of the file, in the current folder."""
    path = Path(f"ledger-{count}.{form}")
    if path.exists():
        return path.name
    unfinished = Path(f"unfinished.{form}")
    unfinished.unlink(missing_ok=True)
    if form == "csv":
        write_plain(unfinished, seeded_rows(count))
    elif form in WRITERS:
        with open(ledger(count), encoding="utf-8") as plain:
            plain.readline()
            WRITERS[form](unfinished, csv.reader(plain))
    else:
        subprocess.run(["readstat", ledger(count, "dta"), unfinished], check=True, capture_output=True)
    return unfinished.rename(path).name
