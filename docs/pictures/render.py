"""Turns a tmux capture with its escape sequences into a picture. Needs Pillow and DejaVu Sans Mono."""

import re
from dataclasses import dataclass, replace

from PIL import Image, ImageDraw, ImageFont

Colour = tuple[int, int, int]
CELL_WIDTH, CELL_HEIGHT, FONT_SIZE, MARGIN = 12, 24, 20, 12
BASIC = ["2e3436", "e0443e", "5fb33a", "c4a000", "3465a4", "a277c7", "2fb0b3", "d3d7cf",
         "777975", "ef2929", "8ae234", "fce94f", "729fcf", "ad7fa8", "34e2e2", "eeeeec"]
DARK, LIGHT = ("d8d8d8", "17181c"), ("202020", "ffffff")


@dataclass(frozen=True)
class Pen:
    ink: Colour | None = None
    paper: Colour | None = None
    bold: bool = False
    dim: bool = False
    reverse: bool = False


def from_hex(digits: str) -> Colour:
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue


def numbered(number: int) -> Colour:
    if number < 16:
        return from_hex(BASIC[number])
    if number >= 232:
        grey = 8 + 10 * (number - 232)
        return grey, grey, grey
    red, green, blue = (step and 55 + 40 * step for step in ((number - 16) // unit % 6 for unit in (36, 6, 1)))
    return red, green, blue


def mix(a: Colour, b: Colour) -> Colour:
    return (a[0] + b[0]) // 2, (a[1] + b[1]) // 2, (a[2] + b[2]) // 2


def restyle(pen: Pen, codes: list[int]) -> Pen:
    while codes:
        code = codes.pop(0)
        if code in (38, 48):
            colour, codes = numbered(codes[1]), codes[2:]
            pen = replace(pen, ink=colour) if code == 38 else replace(pen, paper=colour)
        elif code // 10 in (3, 9):
            pen = replace(pen, ink=None if code == 39 else numbered(code % 10 + 8 * (code > 89)))
        elif code // 10 in (4, 10):
            pen = replace(pen, paper=None if code == 49 else numbered(code % 10 + 8 * (code > 99)))
        elif code:
            pen = replace(pen, bold=pen.bold or code == 1, dim=pen.dim or code == 2, reverse=pen.reverse or code == 7)
        else:
            pen = Pen()
    return pen


def shape_of(character: str) -> tuple[float, float, float, float] | None:
    """Terminals draw blocks and lines themselves, so that they join. Left, top, right, bottom, from 0 to 1."""
    if "▁" <= character <= "█":
        return 0, (ord("█") - ord(character)) / 8, 1, 1
    if "▉" <= character <= "▏":
        return 0, 0, 1 - (ord(character) - ord("█")) / 8, 1
    return {"▒": (0, 0, 1, 1), "─": (0, .5, 1, .55), "━": (0, .42, 1, .63), "│": (.5, 0, .6, 1)}.get(character)


def render(capture: str, columns: int, theme: tuple[str, str] = DARK) -> Image.Image:
    own_ink, own_paper = map(from_hex, theme)
    lines = capture.splitlines()
    image = Image.new("RGB", (columns * CELL_WIDTH + 2 * MARGIN, len(lines) * CELL_HEIGHT + 2 * MARGIN), own_paper)
    draw = ImageDraw.Draw(image)
    fonts = [ImageFont.truetype(f"DejaVuSansMono{weight}.ttf", FONT_SIZE) for weight in ("", "-Bold")]
    pen = Pen()

    def fill(x: int, y: int, shape: tuple[float, float, float, float], colour: Colour) -> None:
        left, top, right, bottom = shape
        draw.rectangle((x + int(left * CELL_WIDTH), y + int(top * CELL_HEIGHT),
                        x + int(right * CELL_WIDTH) - 1, y + int(bottom * CELL_HEIGHT) - 1), colour)

    for row, line in enumerate(lines):
        x, y = MARGIN, MARGIN + row * CELL_HEIGHT
        for codes, character in re.findall(r"\x1b\[([\d;]*)m|([^\x0e\x0f])", line):
            if not character:
                pen = restyle(pen, [int(code or 0) for code in codes.split(";")])
                continue
            ink, paper = (pen.ink or own_ink, pen.paper or own_paper)[::-1 if pen.reverse else 1]
            ink = mix(ink, paper) if pen.dim or character == "▒" else ink
            fill(x, y, (0, 0, 1, 1), paper)
            if shape := shape_of(character):
                fill(x, y, shape, ink)
            else:
                draw.text((x, y), character, ink, fonts[pen.bold])
            x += CELL_WIDTH
    return image
