"""The Scout, its wheel and its jetpack, and the truck with its trailer."""

import math

from kit import SIDES, arc, box, export, hull, lathe, paint, tube

ACROSS: tuple[float, float, float] = (0, 0, math.pi / 2)
AHEAD: tuple[float, float, float] = (-math.pi / 2, 0, 0)


def scout() -> None:
    orange, white = paint("f2590d", 0.3), paint("f4f1e8", 0.35)
    dark, steel = paint("22252b", 0.55), paint("aab0b8", 0.3, 1.0)
    hull(orange, [(-1.95, -0.3, -0.08, 0.5, 0.42), (-1.45, -0.38, 0.16, 0.66, 0.56), (-0.55, -0.38, 0.36, 0.72, 0.62)])
    hull(white, [(-1.93, -0.2, -0.055, 0.16, 0.16), (-1.45, 0, 0.18, 0.18, 0.18), (-0.57, 0, 0.375, 0.2, 0.2)], bevel=0)
    hull(orange, [(0.72, -0.38, 0.4, 0.72, 0.64), (1.5, -0.36, 0.34, 0.68, 0.6), (1.9, -0.2, 0.2, 0.64, 0.58)])
    box(dark, (1.3, 0.22, 3.6), (0, -0.42, 0), bevel=0.06)
    box(dark, (1.2, 0.2, 0.14), (0, 0.27, -0.52), bevel=0.05)
    box(dark, (0.8, 0.3, 0.6), (0, 0.46, 1.15), bevel=0.06)
    box(dark, (1.76, 0.05, 0.4), (0, 0.86, 1.76), (-0.16, 0, 0))
    box(white, (1.04, 0.05, 0.8), (0, 1.2, 0.28))
    box(dark, (0.5, 0.16, 0.06), (0, 0.02, 1.9))
    for x in SIDES:
        hull(
            orange,
            [(-0.6, -0.38, 0.3, 0.09, 0.05), (0, -0.38, 0.14, 0.13, 0.06), (0.8, -0.38, 0.34, 0.09, 0.05)],
            x * 0.66,
        )
        for z in (-1.3, 1.3):
            arch = [(z - 0.58, -0.2, -0.14), (z - 0.3, 0.06, 0.13), (z + 0.3, 0.06, 0.13), (z + 0.58, -0.2, -0.14)]
            hull(orange, [(*it, 0.27, 0.25) for it in arch], x * 0.86, 0.02)
            tube(steel, 0.04, (x * 0.5, -0.4, z), (x * 0.85, -0.54, z), (x * 0.62, 0, z))
        tube(dark, 0.04, (x * 0.62, 0.3, -0.7), (x * 0.52, 1.15, -0.15), (x * 0.52, 1.15, 0.7), (x * 0.56, 0.3, 1.55))
        tube(dark, 0.04, (x * 0.52, 1.15, 0.7), (x * 0.62, 0.3, 0.75))
        tube(
            steel,
            0.045,
            (x * 0.78, -0.36, -0.6),
            (x * 0.94, -0.36, -0.4),
            (x * 0.94, -0.36, 0.4),
            (x * 0.78, -0.36, 0.6),
        )
        box(dark, (0.46, 0.8, 0.16), (x * 0.3, 0.26, 0.56), (0.18, 0, 0), 0.06)
        box(dark, (0.05, 0.56, 0.16), (x * 0.45, 0.56, 1.7), (0.25, 0, 0))
        box(orange, (0.04, 0.22, 0.48), (x * 0.9, 0.88, 1.76), (-0.16, 0, 0))
        box(paint("ff1808", glow=5), (0.26, 0.09, 0.06), (x * 0.44, 0.08, 1.9))
        box(paint("fff3d0", glow=5), (0.18, 0.08, 0.06), (x * 0.32, -0.17, -1.95))
        tube(steel, 0.06, (x * 0.22, 0.5, 1.4), (x * 0.22, 0.42, 1.86))
        for lamp in (0.13, 0.38):
            lathe(dark, [(0, -0.08), (0.09, -0.02), (0.09, 0.05)], (x * lamp, 1.29, -0.15), AHEAD, 12)
            lathe(paint("fff3d0", glow=3), [(0.09, 0.05), (0, 0.07)], (x * lamp, 1.29, -0.15), AHEAD, 12)
    tube(dark, 0.04, (-0.52, 1.15, -0.15), (0.52, 1.15, -0.15))
    tube(dark, 0.04, (-0.52, 1.15, 0.7), (0.52, 1.15, 0.7))
    for end in (-2.02, 1.98):
        tube(steel, 0.05, (-0.62, -0.36, end * 0.9), (-0.5, -0.32, end), (0.5, -0.32, end), (0.62, -0.36, end * 0.9))
    lathe(dark, arc(0.022, (0.16, 0), 6, math.tau), (-0.3, 0.42, -0.32), (1.1, 0, 0))
    suit = paint("1c5fb8", 0.8)
    box(suit, (0.42, 0.62, 0.24), (-0.3, 0.28, 0.36), (0.15, 0, 0), 0.08)
    for x in SIDES:
        tube(suit, 0.05, (x * 0.2 - 0.3, 0.5, 0.36), (x * 0.24 - 0.3, 0.3, 0.02), (x * 0.15 - 0.3, 0.42, -0.3))
    lathe(white, arc(0.18), (-0.3, 0.77, 0.36))
    export("examples/sandbox/sandbox_res/meshes/Scout.glb", export_texcoords=False)


def wheel() -> None:
    rubber, rim = paint("1b1c1f", 0.9), paint("e9e6dc", 0.35)
    side = [(0.56, 0.4), (0.8, 0.46), (0.95, 0.34)]
    lathe(rubber, [(radius, -y) for radius, y in side] + side[::-1], turn=ACROSS, sides=20)
    for step in range(28):
        angle, x = math.tau * step / 28, 0.2 * SIDES[step % 2]
        box(rubber, (0.44, 0.12, 0.24), (x, 0.94 * math.cos(angle), 0.94 * math.sin(angle)), (angle, 0, 0), 0)
    lathe(paint("33363c", 0.5), [(0, -0.2), (0.56, -0.2), (0.56, 0.2), (0, 0.2)], turn=ACROSS)
    lathe(rim, [(0.5, -0.42), (0.6, -0.42), (0.6, 0.42), (0.5, 0.42), (0.5, -0.42)], turn=ACROSS, sides=20)
    for spoke in range(3):
        box(rim, (0.68, 1.06, 0.14), (0, 0, 0), (math.pi * spoke / 3, 0, 0), 0)
    export("examples/sandbox/sandbox_res/meshes/Wheel.glb", export_texcoords=False)


def jetpack() -> None:
    white, dark, steel = paint("f4f1e8", 0.3), paint("22252b", 0.55), paint("8d939c", 0.3, 1.0)
    for x in SIDES:
        at = (x * 1.8, 1, 0)
        lathe(white, [(0.3, -0.45), (0.41, -0.1), (0.42, 0.25), (0.39, 0.5)], at, sides=24)
        lathe(paint("f2590d", 0.3), [(0.425, 0.02), (0.435, 0.04), (0.435, 0.2), (0.425, 0.22)], at, sides=24)
        lathe(steel, [(0.39, 0.5), (0.35, 0.6), (0.3, 0.52), (0.3, 0.36), (0.12, 0.36), (0, 0.62)], at, sides=24)
        lathe(dark, [(0, -0.55), (0.22, -0.55), (0.25, -0.72), (0.28, -0.72), (0.3, -0.45)], at, sides=24)
        lathe(paint("35d0ff", glow=3), [(0.31, -0.45), (0.33, -0.42), (0.325, -0.38)], at, sides=24)
        box(white, (1.0, 0.07, 0.5), (x * 1.0, 1.13, 0.12), (0, x * 0.16, x * -0.08), 0.03)
        box(paint("f2590d", 0.3), (0.05, 0.5, 0.4), (x * 1.8, 0.9, 0.52), (-0.35, 0, 0))
        tube(steel, 0.035, (x * 0.66, 0.3, 0.7), (x * 1.5, 0.85, 0.1), (x * 0.66, 0.3, -0.55))
    export("mods/flyingscout/flyingscout_res/meshes/Jetpack.glb", export_texcoords=False)
    heights = [step / 12 for step in range(13)]
    lathe(paint("ffffff"), [(math.sin(math.pi * it**0.5) * (1 - it) ** 0.5 * 0.42, -it) for it in heights])
    export("mods/flyingscout/flyingscout_res/meshes/Flame.glb", export_materials="NONE", export_texcoords=False)


def truck() -> None:
    blue, dark, steel = paint("1868c8", 0.3), paint("22252b", 0.55), paint("aab0b8", 0.3, 1.0)
    hull(blue, [(-2.5, -0.3, 0.6, 1.1, 1.05), (-2.1, -0.1, 1.7, 1.2, 1.05), (-0.4, -0.1, 1.75, 1.2, 1.08)], bevel=0.1)
    box(paint("0e1822", 0.1), (1.8, 0.7, 0.05), (0, 1.2, -2.29), (0.35, 0, 0))
    box(paint("0e1822", 0.1), (2.24, 0.55, 1.0), (0, 1.2, -1.4))
    box(dark, (1.7, 0.4, 4.9), (0, -0.25, 0), bevel=0.05)
    box(blue, (2.4, 0.5, 2.7), (0, 0.25, 1.1), bevel=0.06)
    box(steel, (2.4, 0.25, 0.2), (0, -0.3, -2.5), bevel=0.05)
    for x in SIDES:
        tube(steel, 0.08, (x * 1.0, 0.4, -0.25), (x * 1.0, 2.2, -0.25))
        box(paint("fff3d0", glow=5), (0.35, 0.16, 0.06), (x * 0.75, 0.15, -2.5))
        box(paint("ff1808", glow=5), (0.3, 0.12, 0.06), (x * 0.9, 0.25, 2.45))
    export("mods/truck/truck_res/meshes/Truck.glb", export_texcoords=False)
    dark, bark = paint("22252b", 0.55), paint("7a5230", 0.95)
    box(paint("d8a018", 0.5), (3.4, 0.25, 6), (0, 0.1, 0), bevel=0.05)
    box(dark, (2.4, 0.35, 5.4), (0, -0.2, 0))
    tube(dark, 0.08, (-0.9, -0.1, -2.8), (0, 0, -4.8), (0.9, -0.1, -2.8))
    for log in range(4):
        lathe(bark, [(0.38, -2.8), (0.38, 2.8)], (log * 0.76 - 1.14, 0.6, 0), AHEAD, 12)
        lathe(
            paint("dcb27a", 0.9),
            [(0, -2.81), (0.37, -2.8), (0.37, 2.8), (0, 2.81)],
            (log * 0.76 - 1.14, 0.6, 0),
            AHEAD,
            12,
        )
    for x, z in ((x, z) for x in SIDES for z in SIDES):
        tube(dark, 0.06, (x * 1.6, 0.1, z * 2), (x * 1.6, 1.1, z * 2))
    export("mods/truck/truck_res/meshes/Trailer.glb", export_texcoords=False)


def build() -> None:
    scout()
    wheel()
    jetpack()
    truck()
