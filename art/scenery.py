"""What stands about in the sandbox, and what the example mods put in it."""

import math

from kit import SIDES, animate, arc, box, export, hull, join, lathe, paint, tube

SANDBOX: str = "examples/sandbox/sandbox_res/meshes"
UPRIGHT: tuple[float, float, float] = (math.pi / 2, 0, 0)


def props() -> None:
    frame = paint("8a5a2b", 0.85)
    box(paint("d09a55", 0.85), (0.92, 0.92, 0.92), (0, 0, 0), bevel=0)
    for a, b in ((a * 0.44, b * 0.44) for a in SIDES for b in SIDES):
        box(frame, (0.998, 0.12, 0.12), (0, a, b), bevel=0)
        box(frame, (0.122, 0.996, 0.122), (a, 0, b), bevel=0)
        box(frame, (0.118, 0.118, 0.994), (a, b, 0), bevel=0)
    box(frame, (1.14, 0.11, 0.97), (0, 0, 0), (0, 0, math.pi / 4), 0)
    box(frame, (0.97, 0.11, 1.14), (0, 0, 0), (math.pi / 4, 0, 0), 0)
    export(f"{SANDBOX}/Crate.glb", export_texcoords=False)

    lathe(paint("d8261c", 0.4), [(0, -0.6), (0.45, -0.6), (0.45, 0.6), (0.41, 0.6), (0.41, 0.56), (0, 0.56)])
    lathe(paint("f4f1e8", 0.4), [(0.45, -0.2), (0.47, -0.17), (0.47, 0.17), (0.45, 0.2)])
    export(f"{SANDBOX}/Barrel.glb", export_texcoords=False)

    outline = arc(1.8, steps=15)
    for band, colour in enumerate(["f4f1e8", "1c7fe0", "f4f1e8", "ffc21a", "e8302a"]):
        lathe(paint(colour, 0.3), outline[band * 3 : band * 3 + 4], turn=(0.5, 0, 0.6), sides=28)
    export(f"{SANDBOX}/Ball.glb", export_texcoords=False)

    lathe(paint("5c3d24", 0.95), [(0.4, 0), (0.28, 3)], sides=6)
    for tier, colour in enumerate(["24552f", "2c6535", "38763a", "478640"]):
        low, radius = 1.8 + tier * 1.9, 3.0 - tier * 0.6
        lathe(paint(colour, 0.95), [(0, low + 0.4), (radius, low), (0, low + 3.6)], turn=(0, tier, 0), sides=7)
    export(f"{SANDBOX}/Pine.glb", export_texcoords=False, export_normals=False)


def turbine() -> None:
    white = paint("f0f0ec", 0.45)
    lathe(white, [(1.3, 0), (0.6, 36)])
    box(white, (1.8, 1.8, 4.6), (0, 36.5, 0), bevel=0.4)
    join("Tower")
    lathe(paint("f2590d", 0.4), arc(1.0), (0, 36.5, 2.8))
    for angle in (math.tau * blade / 3 for blade in range(3)):
        at = (0, 36.5, 2.9)
        lathe(white, [(0.3, 0), (0.8, 3.5), (0.12, 17), (0, 17.1)], at, (0, 0, angle), 4)
    animate(join("Blades", (0, 36.5, 0)), "Turn", 6, [(0, 0, math.tau * step / 4) for step in range(5)])
    export(f"{SANDBOX}/Turbine.glb", export_texcoords=False, export_force_sampling=False)


def ring() -> None:
    lathe(paint("f4f1e8", 0.35), arc(0.32, (6.4, 0), 12, math.tau), turn=UPRIGHT, sides=48)
    for angle in (math.tau * step / 12 for step in range(12)):
        at = (6.45 * math.cos(angle), 6.45 * math.sin(angle), 0)
        box(
            paint("f2590d" if round(angle / math.tau * 12) % 2 else "22252b", 0.4),
            (0.85, 1.2, 0.85),
            at,
            (0, 0, angle),
            0.14,
        )
    animate(join("Ring"), "Turn", 24, [(0, 0, math.tau * step / 4) for step in range(5)])
    export("mods/ringrace/ringrace_res/meshes/Ring.glb", export_texcoords=False, export_force_sampling=False)
    lathe(paint("ffffff"), arc(0.16, (5.8, 0), 6, math.tau), turn=UPRIGHT, sides=48)
    export("mods/ringrace/ringrace_res/meshes/Halo.glb", export_materials="NONE", export_texcoords=False)


def horde() -> None:
    shell, dark = paint("6b4fb0", 0.4), paint("22252b", 0.6)
    box(shell, (0.8, 0.62, 0.5), (0, 0.2, 0), (-0.2, 0, 0), 0.1)
    box(dark, (0.46, 0.3, 0.34), (0, -0.18, 0.04), bevel=0.06)
    box(shell, (0.46, 0.36, 0.44), (0, 0.72, -0.14), bevel=0.08)
    box(paint("8dff3a", glow=6), (0.34, 0.08, 0.06), (0, 0.74, -0.36))
    for x in SIDES:
        tube(dark, 0.08, (x * 0.46, 0.4, -0.05), (x * 0.52, 0.2, -0.4), (x * 0.42, 0.3, -0.8))
    animate(join("Body"), "Walk", 2 / 3, [(0, turn, turn / 2) for turn in (0, 0.16, 0, -0.16, 0)])
    for x in SIDES:
        tube(dark, 0.1, (x * 0.2, -0.2, 0.04), (x * 0.22, -0.52, -0.08), (x * 0.22, -0.8, 0.04))
        box(shell, (0.24, 0.14, 0.42), (x * 0.22, -0.83, -0.04), bevel=0.04)
        swings = [(x * swing, 0, 0) for swing in (0, 0.7, 0, -0.7, 0)]
        animate(join(f"Leg {x}", (0, -0.2, 0)), "Walk", 2 / 3, swings)
    export("mods/horde/horde_res/meshes/Walker.glb", export_texcoords=False, export_force_sampling=False)

    dark, steel = paint("22252b", 0.55), paint("aab0b8", 0.3, 1.0)
    lathe(dark, [(0.3, -0.3), (0.24, -0.1), (0, -0.1)])
    hull(
        paint("ffc21a", 0.4),
        [(-0.4, -0.1, 0.08, 0.2, 0.16), (0, -0.14, 0.18, 0.28, 0.2), (0.4, -0.12, 0.14, 0.26, 0.2)],
    )
    for x in SIDES:
        tube(steel, 0.05, (x * 0.1, 0, -0.3), (x * 0.1, 0, -1.15))
    export("mods/horde/horde_res/meshes/Cannon.glb", export_texcoords=False)


def midge() -> None:
    glowing = paint("ffffff", glow=1)
    lathe(glowing, [(0, -0.2), (0.07, 0.06), (0, 0.16)], turn=(-math.pi / 2, 0, 0), sides=3)
    for x in SIDES:
        lathe(glowing, [(0, 0), (0.06, 0.26)], turn=(0.4, 0, x * 1.1), sides=3)
    export("mods/swarm/swarm_res/meshes/Midge.glb", export_texcoords=False, export_normals=False)


def balloon() -> None:
    lathe(paint("e8302a", 0.2), [(0, 0), (0.06, 0), (0.03, 0.06), (0.22, 0.3), *arc(0.5, (0, 0.8), 12)[4:]], sides=24)
    export("docs/Balloon.glb", export_texcoords=False)


def build() -> None:
    props()
    turbine()
    ring()
    horde()
    midge()
    balloon()
