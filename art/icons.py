"""The example mods' icons: a white sign on a colour. They are drawn with `rsvg-convert`."""

import subprocess
from pathlib import Path

ROOT: Path = Path(__file__).resolve().parents[1]

GOLD, DARK = "#ffb020", "#1d2436"


def line(path: str, colour: str = "#fff", width: int = 7) -> str:
    ends = 'stroke-linecap="round" stroke-linejoin="round"'
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" {ends}/>'


def shape(path: str, colour: str = "#fff") -> str:
    return f'<path d="{path}" fill="{colour}"/>'


def dots(radius: float, colour: str, *places: tuple[float, float]) -> str:
    return "".join(f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}"/>' for x, y in places)


def ring(x: int, y: int, radius: int, colour: str = "#fff", width: int = 7) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def skittle(x: int, y: int) -> str:
    body = "c-10 0-10 12-6 20 2 6-8 14-8 28 0 10 4 18 6 20h16c2-2 6-10 6-20 0-14-10-22-8-28 4-8 4-20-6-20z"
    return shape(f"M{x} {y}{body}") + shape(f"M{x - 6} {y + 19}h12v6h-12z", "#e8302a")


SHEEP: str = (
    line("M50 80v18M76 80v18", DARK)
    + dots(17, "COAT", (46, 62), (62, 54), (78, 62), (54, 72), (72, 72))
    + dots(12, DARK, (98, 56))
)
SWORDS: str = line("M34 94L98 30M94 94L30 30") + line("M32 78l18 18M96 78L78 96", GOLD)
FLOCK: str = "".join(shape(f"M{x} {y}l-22 6 8 6 2 10z") for x, y in ((104, 28), (70, 34), (96, 62), (48, 60), (72, 80)))

# By each mod's folder: the colours of its top and its bottom, and its sign.
ICONS: dict[str, tuple[str, str, str]] = {
    "mods/bakery": (
        "#ee7f9c",
        "#a8345c",
        line("M38 92L76 54c22-24 44 10 20 32-16 14-48 14-64 0-24-22-2-56 20-32l38 38", "#ffd9a0", 10),
    ),
    "mods/courier": (
        "#4a3f9e",
        "#e8764a",
        shape("M18 38h54v50H18z")
        + shape("M76 50h18l16 20v18H76z", GOLD)
        + shape("M82 56h10l10 13H82z", DARK)
        + shape("M35 52h20v18H35z", "#b9803e")
        + dots(10, DARK, (38, 90), (92, 90)),
    ),
    "mods/doors": (
        "#b9783c",
        "#6b3f1c",
        line("M38 102V26h52v76M24 102h80") + shape("M42 30l32 10v70l-32-10z") + dots(4, GOLD, (66, 74)),
    ),
    "mods/fpcamera": (
        "#27a7c4",
        "#125a78",
        shape("M14 64q50-58 100 0-50 58-100 0z") + dots(21, DARK, (64, 64)) + dots(7, GOLD, (71, 57)),
    ),
    "mods/horde": (
        "#d8483a",
        "#7a1c1c",
        line("M44 72L28 102M84 72l16 30M64 74v28M64 40V24")
        + shape("M36 40h56l8 36H28z")
        + dots(7, DARK, (51, 57), (77, 57))
        + dots(6, GOLD, (64, 22)),
    ),
    "mods/luauscout": (
        "#3a4c8c",
        "#161d40",
        dots(30, "#fff", (64, 50))
        + dots(9, DARK, (75, 39))
        + shape("M22 68h14l-7 40zM92 68h14l-7 40z", GOLD)
        + line("M29 46v18M99 46v18", "#c9d1de", 14),
    ),
    "mods/neighbours": (
        "#5aa84c",
        "#27602c",
        line("M64 64L32 36M64 64l34-22M64 64L44 98M64 64l32 28", width=4)
        + dots(9, "#fff", (32, 36), (98, 42), (44, 98), (96, 92))
        + dots(13, GOLD, (64, 64)),
    ),
    "mods/ringrace": (
        "#f07a22",
        "#a8380c",
        ring(54, 70, 32, width=10) + ring(88, 42, 17, "#ffe2a8") + shape("M54 54l14 28-14-7-14 7z", DARK),
    ),
    "mods/skittles": (
        "#2f8f86",
        "#144a4c",
        skittle(44, 24) + skittle(76, 24) + dots(19, DARK, (92, 90)) + dots(3, "#fff", (88, 82), (98, 83), (93, 92)),
    ),
    "mods/swarm": (
        "#7fa82c",
        "#3a5c14",
        dots(6, "#fff", (30, 60), (42, 36), (68, 26), (94, 38), (102, 64), (90, 90), (64, 100), (40, 88))
        + dots(4, "#fff", (52, 50), (80, 54), (76, 78), (50, 72))
        + dots(8, GOLD, (64, 64)),
    ),
    "mods/truck": (
        "#3a86dc",
        "#173f80",
        shape("M12 66h52v18H12zM78 44h24l14 20v20H78z")
        + line("M16 58h44M16 47h44", GOLD, 9)
        + line("M60 80h20", width=4)
        + shape("M88 50h11l9 13H88z", DARK)
        + dots(9, DARK, (24, 88), (50, 88), (98, 88)),
    ),
    "examples/embed-c/mods/arena": ("#b08a48", "#5e4420", SWORDS),
    "examples/embed-c/mods/grudge": (
        "#a83a3a",
        "#4c1418",
        dots(38, "#fff", (64, 64))
        + line("M42 48l16 8M86 48l-16 8M48 86q16-14 32 0", DARK, 6)
        + dots(4, DARK, (50, 64), (78, 64)),
    ),
    "examples/embed-c/mods/mercy": (
        "#e0709a",
        "#8c2c58",
        shape("M64 102C10 66 22 24 48 30c8 2 14 8 16 14 2-6 8-12 16-14 26-6 38 36-16 72z"),
    ),
    "examples/embed-c/mods/poison": (
        "#5c4a9c",
        "#281e54",
        shape("M54 24h20v30l26 48H28l26-48z") + shape("M48 76h32l11 21H37z", "#6fd04a"),
    ),
    "examples/embed-c/mods/scars": ("#6c7688", "#2c3240", line("M32 96L96 32M36 74l18 18M55 55l18 18M74 36l18 18")),
    "examples/embed-cpp/gardener": (
        "#58b060",
        "#22602e",
        line("M64 104V62")
        + shape("M64 72C34 74 24 54 26 38c26-2 40 12 38 34zM64 62c-2-26 14-40 40-38 2 22-12 40-40 38z"),
    ),
    "examples/embed-csharp/toll": (
        "#2f7fb0",
        "#143c5c",
        dots(38, GOLD, (64, 64)) + line("M64 42v44M52 52h24M44 70q20 30 40 0", width=6),
    ),
    "examples/embed-rust/angler": (
        "#30a0b8",
        "#145068",
        shape("M18 64q34-42 70-6l22-16v44L88 70q-36 36-70-6z") + dots(5, DARK, (38, 60)),
    ),
    "examples/godot/mods/flocking": ("#58a0e0", "#24549c", FLOCK),
    "examples/godot/mods/golden_fleece": ("#58a04c", "#24582a", SHEEP.replace("COAT", GOLD)),
    "examples/godot/mods/winter": (
        "#7cb8e4",
        "#386ca8",
        line("M64 22v84M28 43l72 42M28 85l72-42M54 28l10 10 10-10M54 100l10-10 10 10", width=6),
    ),
}


def build() -> None:
    for folder, (top, bottom, sign) in ICONS.items():
        stops = f'<stop stop-color="{top}"/><stop offset="1" stop-color="{bottom}"/>'
        shade = f'<linearGradient id="shade" x2="0" y2="1">{stops}</linearGradient>'
        ground = shape("M0 0h128v128H0z", "url(#shade)")
        picture = f'<svg xmlns="http://www.w3.org/2000/svg" width="128" height="128">{shade}{ground}{sign}</svg>'
        subprocess.run(["rsvg-convert", "--output", ROOT / folder / "icon.png"], input=picture.encode(), check=True)
