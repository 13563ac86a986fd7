"""The courier's buildings. Each stands on the origin, and its front faces +z."""

import math
from random import Random

from bpy.types import Material
from mathutils import Matrix

from clay import Clay
from kit import SIDES, Point, paint

WALLS: list[str] = ["e9c79a", "d98e6b", "f0e2c4", "9db8c4", "c9a0a0", "e3b45c", "a9bd98", "c4705a", "d8d2e0"]
ROOFS: list[str] = ["a84a34", "8c3f30", "4d5566", "b8613c", "5e4a48"]
AWNINGS: list[str] = ["c8372d", "2f7a5b", "2d62a8", "e09a26"]
TRIM: str = "f4eee0"
STOREY: float = 3.0


def lit(warmth: int = 0) -> Material:
    return paint(["ffc272", "ffdca0", "ff9f55"][warmth], glow=1.7)


class Building:
    """`solid` is what a car can hit, and `trim` what is only drawn."""

    def __init__(self, solid: Clay, trim: Clay, dice: Random) -> None:
        self.solid, self.trim, self.dice = solid, trim, dice

    def stand(self, at: Point, heading: float = 0.0) -> None:
        self.solid.stand(at, heading)
        self.trim.stand(at, heading)

    def window(self, at: Point, size: Point = (1.0, 1.5), chance: float = 0.5) -> None:
        x, y, z = at
        self.trim.pane(TRIM, (size[0] + 0.3, size[1] + 0.3), (x, y - 0.15, z + 0.03))
        glass = lit(self.dice.randrange(3)) if self.dice.random() < chance else "2a3550"
        self.trim.pane(glass, size, (x, y, z + 0.06))
        self.trim.pane("4a3a34", (0.08, size[1]), (x, y, z + 0.09))

    def windows(self, width: float, front: float, storeys: range) -> None:
        count = int(width / 2.5)
        for storey, place in ((storey, place) for storey in storeys for place in range(count)):
            self.window(((place + 0.5 - count / 2) * 2.3, storey * STOREY + 1.1, front))

    def awning(self, width: float, at: Point, colour: str) -> None:
        (x, y, z), count = at, round(width / 0.7)
        for stripe in range(count):
            left, right = (x + (edge / count - 0.5) * width for edge in (stripe, stripe + 1))
            points = [(left, y, z), (left, y - 0.6, z + 1.3), (right, y - 0.6, z + 1.3), (right, y, z)]
            points += [(left, y - 0.85, z + 1.3), (right, y - 0.85, z + 1.3)]
            self.trim.add(TRIM if stripe % 2 else colour, points, [[0, 1, 2, 3], [3, 2, 1, 0], [1, 4, 5, 2]])

    def roof(self, size: Point, height: float, wall: str, colour: str, is_gabled: bool) -> None:
        """Its ridge runs away from the street if it is gabled, and otherwise along it."""
        earlier, (width, depth) = self.trim.axes, size if is_gabled else size[::-1]
        self.trim.axes = earlier @ Matrix.Rotation(0 if is_gabled else math.pi / 2, 4, "Y")
        rise, x, z = width * 0.45, width / 2 + 0.35, depth / 2 + 0.3
        self.trim.block(wall, (width, rise, depth), (0, height, 0), (0, depth))
        edge = [(-x, height - 0.2), (0, height + rise + 0.12), (x, height - 0.2)]
        ring = edge + [(across, y + 0.28) for across, y in reversed(edge)]
        sides = [[it, (it + 1) % 6, (it + 1) % 6 + 6, it + 6] for it in range(6)]
        ends = [[5, 4, 1, 0], [4, 3, 2, 1], [6, 7, 10, 11], [7, 8, 9, 10]]
        self.trim.add(colour, [(*it, end) for end in (-z, z) for it in ring], sides + ends)
        self.trim.block("8a5a48", (0.8, rise * 0.75 + 0.9, 0.8), (width / 4, height + rise / 4, -depth / 5))
        self.trim.axes = earlier

    def shop_front(self, width: float, front: float, colour: str) -> None:
        for x in SIDES:
            self.window((x * (width / 4 + 0.3), 0.8, front), (width / 2 - 2.0, 1.6), 1.0)
        self.awning(width - 0.8, (0, 3.3, front), colour)

    def house(self, width: float, depth: float, open_sides: tuple[int, ...] = ()) -> str:
        """Returns the colour of its roof."""
        dice, front = self.dice, depth / 2
        storeys, wall, roof, is_gabled = (
            dice.choice([2, 2, 3, 3, 4]),
            dice.choice(WALLS),
            dice.choice(ROOFS),
            dice.random() < 0.55,
        )
        height = storeys * STOREY + 0.5
        self.solid.block(wall, (width, height, depth), (0, 0, 0))
        self.trim.block("7d7672", (width + 0.1, 0.7, depth + 0.1), (0, 0, 0))
        self.roof((width, depth), height, wall, roof, is_gabled)
        self.trim.pane(dice.choice(AWNINGS), (1.1, 2.3), (0, 0, front + 0.08))
        if dice.random() < 0.3:
            self.shop_front(width, front, dice.choice(AWNINGS))
        else:
            for x in SIDES:
                self.window((x * 2.3, 1.1, front))
        self.windows(width, front, range(1, storeys))
        if is_gabled:
            self.window((0, height + 0.5, front), (0.8, 1.1))
        earlier = self.trim.axes
        for side in open_sides:
            self.trim.axes = earlier @ Matrix.Rotation(side * math.pi / 2, 4, "Y")
            self.windows(depth, width / 2, range(storeys))
        self.trim.axes = earlier
        return roof

    def hall(self, wall: str, accent: str, bays: int) -> None:
        """A depot or a garage, 26 m by 11, whose doors stand open."""
        self.solid.block(wall, (26, 6.5, 11), (0, 0, 0))
        self.roof((26, 11), 6.5, wall, "4d5566", False)
        self.trim.block(accent, (26.3, 0.9, 11.3), (0, 5.0, 0))
        self.trim.pane(paint(accent, glow=4), (24, 0.16), (0, 4.7, 5.7))
        for x in ((bay + 0.5 - bays / 2) * 24 / bays for bay in range(bays)):
            self.trim.pane(TRIM, (5.4, 4.3), (x, 0, 5.54))
            self.trim.pane(lit(1), (5, 2.4), (x, 0, 5.58))
            for slat in range(4):
                self.trim.pane(accent, (5, 0.38), (x, 2.4 + slat * 0.43, 5.58))
            for crate in range(self.dice.randrange(3)):
                self.solid.block("b98a4e", (1.1, 1.1, 1.1), (x + 3.5, crate * 1.12, 6.3))

    def tower(self) -> None:
        self.solid.block("d9c6a2", (7, 24, 7), (0, 0, 0))
        for y in (0, 8, 16, 23.4):
            self.trim.block("a89678", (7.5, 0.7, 7.5), (0, y, 0))
        self.trim.block("3f7d72", (7.8, 11, 7.8), (0, 24.1, 0), (0, 0))
        earlier, angles = self.trim.axes, [math.tau * step / 16 for step in range(16)]
        for side in range(4):
            self.trim.axes = earlier @ Matrix.Rotation(side * math.pi / 2, 4, "Y")
            self.trim.sheet(lit(1), *[(2 * math.cos(it), 20 + 2 * math.sin(it), 3.56) for it in angles])
            self.trim.pane("2a2426", (0.2, 1.7), (0, 19.9, 3.62))
            self.trim.pane("2a2426", (1.2, 0.22), (-0.5, 19.9, 3.62))
            for y in (3, 11):
                self.window((0, y, 3.5), (1.2, 3), 1.0)

    def tree(self, at: Point) -> None:
        size = self.dice.uniform(0.85, 1.25)
        self.solid.turned("5c4430", [(0.3, 0), (0.2, 3)], at, 5)
        crown = [
            (radius * size, 2.2 + y * size) for radius, y in [(0, 0), (1.7, 0.7), (2.2, 2.1), (1.5, 3.6), (0, 4.3)]
        ]
        self.trim.turned(self.dice.choice(["4f8a3e", "6a9a40", "3f7a46", "c98f35"]), crown, at, 7)

    def lantern(self, at: Point) -> None:
        x, y, z = at
        self.trim.turned("23282e", [(0.2, 0), (0.09, 0.9), (0.06, 4.3)], at, 6)
        self.trim.block(paint("ffd9a0", glow=7), (0.26, 0.5, 0.26), (x, y + 4.3, z), (0.44, 0.44))
        self.trim.block("23282e", (0.62, 0.3, 0.62), (x, y + 4.8, z), (0, 0))
