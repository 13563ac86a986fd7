"""The courier's town with its map, the van and the wreck, and the bakery that another mod adds."""

import math
from random import Random

import bpy
import numpy

from clay import Clay, marker
from houses import Building, lit
from kit import ROOT, SIDES, Point, box, export, hull, paint, tube

PACK: str = "mods/courier/courier_res"

# The middles of the streets. The river runs along x, between the two nearest to 0.
AVENUES: list[int] = [-88, -44, 0, 44, 88]
STREETS: list[int] = [-110, -66, -22, 22, 66, 110]
BRIDGES: list[int] = [-88, 0, 88]
HALF_ROAD, HALF_BLOCK, HALF_RIVER, KERB = 5.0, 14.0, 13.0, 0.12
EDGE: tuple[float, float] = (96.0, 118.0)

# `minimap.luau` has the same width in metres.
MAP_METRES, MAP_PIXELS = 320, 960

ASPHALT, PAVING, STONE, GRASS = "5a5c66", "a39a90", "9c9184", "4f7a3c"


class Town:
    def __init__(self) -> None:
        self.dice = Random(7)
        self.map = numpy.ones((MAP_PIXELS, MAP_PIXELS, 4))

    def chart(self, colour: str, x: Point, z: Point) -> None:
        columns, rows = (
            [max(0, round((it / MAP_METRES + 0.5) * MAP_PIXELS)) for it in sorted(ends)] for ends in (x, z)
        )
        self.map[slice(*rows), slice(*columns), :3] = [part / 255 for part in bytes.fromhex(colour)]

    def site(self) -> Building:
        return Building(Clay(), Clay(), self.dice)

    def finish(self, site: Building, name: str) -> None:
        site.solid.finish(name)
        site.trim.finish(f"{name} trim-nocol")

    def lamp(self, site: Building, at: Point) -> None:
        site.stand((0, 0, 0))
        site.lantern(at)
        marker("Lamp", (at[0], at[1] + 4.55, at[2]))

    def house(self, site: Building, at: Point, quarter: int, width: float, open_sides: tuple[int, ...] = ()) -> None:
        site.stand((at[0], 0, at[1]), quarter * math.pi / 2)
        site.house(width, 9, open_sides)
        x, z = (width / 2 - 0.4, 4.1)[:: -1 if quarter % 2 else 1]
        self.chart("4c5673", (at[0] - x, at[0] + x), (at[1] - z, at[1] + z))

    def land(self) -> None:
        site, (x, z) = self.site(), EDGE
        self.chart("22382f", (-999, 999), (-999, 999))
        self.chart("aab3c8", (-x + 3, x - 3), (-z + 3, z - 3))
        self.chart("2b5b8c", (-999, 999), (-HALF_RIVER - 4, HALF_RIVER + 4))
        for side in SIDES:
            bank, far = sorted((side * HALF_RIVER, side * z)), sorted((side * z, side * 1500))
            site.solid.floor(ASPHALT, (-x, x), bank, 0)
            site.solid.floor(GRASS, (-1500, 1500), far, 0)
            for ends in ((-1500, -x), (x, 1500)):
                site.solid.floor(GRASS, ends, bank, 0)
            site.solid.block("7f766c", (3000, 3.99, 0.6), (0, -4, side * HALF_RIVER))
            site.solid.block(STONE, (2 * x, 1.6, 1), (0, 0, side * z))
            for end in SIDES:
                site.solid.block(STONE, (1, 1.6, z - HALF_RIVER), (end * x, 0, side * (z + HALF_RIVER) / 2))
        site.trim.floor(paint("1d4460", 0.14), (-1500, 1500), (-HALF_RIVER, HALF_RIVER), -2.2)
        self.road_marks(site.trim)
        self.countryside(site.trim)
        self.finish(site, "Land")

    def road_marks(self, clay: Clay) -> None:
        for x, z in ((x, z) for x in AVENUES for z in STREETS):
            for step in (11, 17, 23, 29) if x < AVENUES[-1] else ():
                clay.floor("d9d4c4", (x + step + 0.5, x + step + 3.5), (z - 0.1, z + 0.1), 0.02)
            for step in (11, 17, 23, 29) if z not in (-22, STREETS[-1]) else ():
                clay.floor("d9d4c4", (x - 0.1, x + 0.1), (z + step + 0.5, z + step + 3.5), 0.02)
            for stripe in range(-4, 4) if abs(z) == 66 else ():
                for side in SIDES:
                    clay.floor(
                        "d9d4c4",
                        (x + stripe + 0.25, x + stripe + 0.75),
                        (z + side * 7.5 - 1.2, z + side * 7.5 + 1.2),
                        0.02,
                    )

    def countryside(self, clay: Clay) -> None:
        for _ in range(420):
            x, z = self.dice.uniform(-210, 210), self.dice.uniform(-230, 230)
            if (abs(x) > EDGE[0] + 14 or abs(z) > EDGE[1] + 14) and abs(z) > HALF_RIVER + 4:
                size = self.dice.uniform(0.8, 1.6)
                outline = [(radius * size, y * size) for radius, y in [(3.2, 0.6), (1.3, 5), (2.3, 5), (0, 11.5)]]
                clay.turned(self.dice.choice(["2c5a38", "35683a", "27503a"]), outline, (x, 0, z), 6)
        for angle in (math.tau * (step + 0.5) / 14 for step in range(14)):
            radius, at = self.dice.uniform(90, 120), (420 * math.cos(angle), 0, 560 * math.sin(angle))
            outline = [(radius, 0), (radius * 0.6, radius * 0.24), (radius * 0.25, radius * 0.36), (0, radius * 0.39)]
            clay.turned("3f6a40", outline, at, 9)

    def quay(self, side: int) -> None:
        site, z = self.site(), side * (HALF_RIVER + 2)
        for west, east in zip(BRIDGES, BRIDGES[1:], strict=False):
            middle, length = (west + east) / 2, east - west - 2 * HALF_ROAD
            site.solid.block(PAVING, (length, KERB, 4), (middle, 0, z), (length - 0.4, 3.6))
            site.solid.block(STONE, (length, 1.1, 0.6), (middle, 0, side * (HALF_RIVER + 0.2)))
            for step in (-2, -1, 0, 1, 2):
                if step % 2:
                    self.lamp(site, (middle + step * 17, 0, z + side))
                else:
                    site.tree((middle + step * 15, 0, z - side * 0.5))
        self.finish(site, "Quay")

    def bridge(self, x: int) -> None:
        site, rise, span = self.site(), 1.7 if x == 0 else 0.7, HALF_RIVER + 4
        self.chart("aab3c8", (x - HALF_ROAD, x + HALF_ROAD), (-span, span))
        steps = [span * (step / 12 - 1) for step in range(25)]
        deck = [(z, rise * (1 + math.cos(math.pi * z / span)) / 2 + 0.01) for z in steps]
        for (near, low), (far, high) in zip(deck, deck[1:], strict=False):
            site.solid.sheet("7a7470", (x - 5, low, near), (x - 5, high, far), (x + 5, high, far), (x + 5, low, near))
            arch = [-4 + (3.4 + rise) * math.sqrt(max(0, 1 - (it / (HALF_RIVER - 1)) ** 2)) for it in (near, far)]
            for side in SIDES:
                ends = [(near, arch[0], low + 1.1), (far, arch[1], high + 1.1)]
                wall = [
                    (x + side * 5.3 + out, end[level], end[0])
                    for level in (1, 2)
                    for out, end in ((-0.4, ends[0]), (-0.4, ends[1]), (0.4, ends[1]), (0.4, ends[0]))
                ]
                site.solid.add("b8a78e", wall, [[4, 5, 6, 7], [0, 1, 5, 4], [2, 3, 7, 6]])
        for side, end in ((side, end) for side in SIDES for end in SIDES):
            site.solid.block("b8a78e", (1.3, 1.6, 1.3), (x + side * 5.5, 0, end * (span - 0.6)))
            if x == 0:
                self.lamp(site, (x + side * 5.5, 1.0, end * (span - 0.6)))
        for side in SIDES:
            self.lamp(site, (x + side * 5.3, rise + 0.5, 0))
        self.finish(site, "Bridge")

    def terrace(self, site: Building, x: float, z: float, sides: tuple[int, ...] = SIDES) -> None:
        for side in sides:
            for place in (-1, 0, 1):
                ends = (place * side,) if place else ()
                self.house(site, (x + place * 9.34, z + side * 9.5), 1 - side, 9.3, ends)
        for side in SIDES if len(sides) == 2 else ():
            self.house(site, (x + side * 9.3, z), side, 9.9)

    def square(self, site: Building, x: float, z: float) -> None:
        site.stand((x, 0, z))
        site.solid.turned(STONE, [(4.2, 0), (4.2, 0.9), (3.7, 0.9), (3.7, 0.4)], (-3, 0, 4), 12)
        site.trim.turned(paint("3a86a8", 0.15), [(3.7, 0.7), (0, 0.7)], (-3, 0, 4), 12)
        site.trim.turned(STONE, [(0.7, 0.5), (0.3, 1.8), (1.3, 2.3), (0.2, 2.3), (0, 3)], (-3, 0, 4))
        marker("Fountain", (x - 3, 3, z + 4))
        for at in ((11, 0, 11), (11, 0, 2), (2, 0, -11), (11, 0, -11)):
            site.tree(at)
        site.stand((x - 9, 0, z - 9))
        site.tower()
        self.chart("4c5673", (x - 12.5, x - 5.5), (z - 12.5, z - 5.5))

    def park(self, site: Building, x: float, z: float) -> None:
        site.stand((x, 0, z))
        site.trim.floor(GRASS, (-14, 14), (-14, 14), KERB + 0.02)
        self.chart("2f5a42", (x - 14, x + 14), (z - 14, z + 14))
        for across, along in ((a, b) for a in (-10, 0, 10) for b in (-10, 0, 10)):
            site.tree((across + self.dice.uniform(-2, 2), 0, along + self.dice.uniform(-2, 2)))

    def yard(self, site: Building, name: str, x: float, z: float) -> None:
        """Its doors face the avenue in the middle of the town."""
        side = math.copysign(1, x)
        site.stand((x + side * 8.5, 0, z), -side * math.pi / 2)
        site.hall(*{"Depot": ("b5654a", "f2b01e", 3), "Garage": ("d8d6d0", "19b5d8", 3)}[name])
        self.chart("4c5673", (x + side * 3, x + side * 14), (z - 13, z + 13))
        marker(name, (x - side * 9, KERB, z))

    def block(self, x: int, z: int) -> None:
        site, width = self.site(), 2 * (22 - HALF_ROAD)
        site.solid.block(PAVING, (width, KERB, width), (x, 0, z), (width - 0.5, width - 0.5))
        self.chart("272d42", (x - width / 2, x + width / 2), (z - width / 2, z + width / 2))
        match (x, z):
            case (-22, 44):
                self.yard(site, "Depot", x, z)
            case (22, 88):
                self.yard(site, "Garage", x, z)
            case (22, -44):
                self.square(site, x, z)
            case (-66, -88) | (66, 88):
                self.park(site, x, z)
            case (-22, -44):
                # The side on the river is left free, for another mod's building.
                self.terrace(site, x, z, (-1,))
                site.stand((x, 0, z))
                for across in (-11, -4):
                    site.tree((across, 0, 8))
                marker("Lot", (x + 7, KERB, z + 8))
            case _:
                self.terrace(site, x, z)
        for at in ((16, 0, -8), (-16, 0, 8), (8, 0, 16), (-8, 0, -16)):
            self.lamp(site, (x + at[0], KERB, z + at[2]))
        self.finish(site, "Block")

    def outskirts(self) -> None:
        for side in SIDES:
            site = self.site()
            for place in range(-9, 10):
                self.house(site, (place * 9.6, side * (EDGE[1] + 3.5)), 1 + side, 9.3)
            for place in (*range(-11, -2), *range(3, 12)):
                self.house(site, (side * (EDGE[0] + 3.5), place * 9.6), -side, 9.3, (-1, 1) if abs(place) == 3 else ())
            self.finish(site, "Outskirts")

    def build(self) -> None:
        self.land()
        for side in SIDES:
            self.quay(side)
        for x in BRIDGES:
            self.bridge(x)
        for x, z in ((x + 22, z + 22) for x in AVENUES[:-1] for z in STREETS[:-1] if z != -22):
            self.block(x, z)
        self.outskirts()
        stops = {"Tower": (22, -24), "Park": (-66, -68), "Inn": (86, -88), "Mill": (-86, 88), "Quayside": (66, 24)}
        for name, (x, z) in stops.items():
            marker(f"{name} stop", (x, 0, z))
        for place in range(4):
            marker("Start", (2.5 - 5 * (place % 2), 1.2, 72 + 9 * (place // 2)))
        export(f"{PACK}/meshes/Town.glb", export_texcoords=False, export_normals=False)
        image = bpy.data.images.new("Map", MAP_PIXELS, MAP_PIXELS)
        image.pixels.foreach_set(self.map[::-1].astype("f").ravel())
        image.filepath_raw, image.file_format = str(ROOT / PACK / "Map.png"), "PNG"
        image.save()


def van() -> None:
    yellow, white, dark, glass = (
        paint("f2b01e", 0.35),
        paint("f4f1e8", 0.4),
        paint("22252b", 0.55),
        paint("16222e", 0.1),
    )
    hull(
        yellow,
        [
            (-2.1, -0.4, 0.15, 0.88, 0.82),
            (-1.5, -0.4, 0.42, 0.95, 0.9),
            (-0.95, -0.4, 1.15, 0.95, 0.8),
            (0, -0.4, 1.2, 0.95, 0.82),
        ],
        bevel=0.07,
    )
    box(white, (1.96, 1.75, 2.3), (0, 0.55, 1.0), bevel=0.08)
    box(yellow, (2.0, 0.3, 2.34), (0, 0.3, 1.0))
    box(glass, (1.5, 0.72, 0.04), (0, 0.8, -1.25), (0.645, 0, 0))
    box(glass, (1.78, 0.45, 0.66), (0, 0.8, -0.55))
    box(dark, (0.03, 1.5, 0.04), (0, 0.55, 2.16))
    box(paint("ffa030", glow=4), (0.5, 0.1, 0.16), (0, 1.25, -0.6))
    for x in SIDES:
        box(dark, (1.96, 0.2, 0.2), (0, -0.38, x * 2.12), bevel=0.05)
        box(glass, (0.56, 0.42, 0.04), (x * 0.42, 0.95, 2.15))
        box(paint("fff3d0", glow=6), (0.32, 0.16, 0.06), (x * 0.6, -0.02, -2.1))
        box(paint("ff1808", glow=5), (0.14, 0.36, 0.06), (x * 0.84, -0.05, 2.16))
        box(dark, (0.16, 0.24, 0.08), (x * 1.06, 0.65, -1.05))
        box(paint("b9803e", 0.8), (0.03, 0.56, 0.66), (x * 0.985, 0.92, 1.0))
        box(yellow, (0.04, 0.57, 0.12), (x * 0.985, 0.92, 1.0))
    tube(paint("aab0b8", 0.3, 1.0), 0.05, (0, -0.4, 2.1), (0, -0.4, 2.35), (0, -0.25, 2.35))
    export(f"{PACK}/meshes/Van.glb", export_texcoords=False)

    teal, glass = paint("2f9c94", 0.4), paint("16222e", 0.1)
    hull(
        teal,
        [(-1.75, -0.35, 0.1, 0.75, 0.68), (-0.8, -0.38, 0.3, 0.85, 0.8), (1.7, -0.35, 0.3, 0.82, 0.76)],
        bevel=0.08,
    )
    hull(
        glass,
        [
            (-0.75, 0.25, 0.3, 0.72, 0.72),
            (-0.3, 0.25, 0.84, 0.74, 0.62),
            (0.9, 0.25, 0.84, 0.74, 0.62),
            (1.4, 0.25, 0.3, 0.7, 0.7),
        ],
    )
    box(paint("f4f1e8", 0.4), (1.32, 0.07, 1.36), (0, 0.86, 0.3), bevel=0.03)
    for x, z in ((x, z) for x in SIDES for z in (-1.76, 1.71)):
        box(paint("ff9020", glow=5), (0.24, 0.12, 0.06), (x * 0.52, 0, z))
    export(f"{PACK}/meshes/Wreck.glb", export_texcoords=False)


def bakery() -> None:
    clay = Clay()
    site = Building(clay, clay, Random(3))
    clay.block("f3c4c8", (11, 6.5, 9), (0, 0, 0))
    site.roof((11, 9), 6.5, "f3c4c8", "6b4032", True)
    site.shop_front(11, 4.5, "d6456e")
    site.windows(11, 4.5, range(1, 2))
    clay.pane(lit(), (1.3, 2.4), (0, 0, 4.56))
    for twist in (-1, 0, 1):
        for angle in (math.tau * step / 14 for step in range(14)):
            at = (twist * 0.6 + 0.7 * math.cos(angle), 8.2 - 0.55 * (twist == 0) + 0.7 * math.sin(angle), 4.7)
            clay.block(paint("ffae45", glow=4), (0.28, 0.28, 0.2), at)
    clay.finish("Bakery")
    export("mods/bakery/bakery_res/Bakery.glb", export_texcoords=False, export_normals=False)


def build() -> None:
    Town().build()
    van()
    bakery()
