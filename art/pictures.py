"""Takes the pictures of the levels and vehicles for the sandbox's menu.

The results are committed, so only a change to them needs this, with ImageMagick:

    cargo xtask mods && python3 art/pictures.py
"""

import json
import subprocess
import tempfile
from pathlib import Path

ROOT: Path = Path(__file__).resolve().parents[1]
Place = tuple[float, float, float]

CAMERA: str = """
local camera
return { client_update = function()
    local from, to = vector.create%s, vector.create%s
    local way = vector.normalize(to - from)
    camera = camera or Camera.take()
    camera:set_position(from)
    camera:set_field_of_view(1.15)
    camera:set_rotation(towbar.quat.from_axis_angle(vector.create(0, 1, 0), math.atan2(-way.x, -way.z))
        * towbar.quat.from_axis_angle(vector.create(1, 0, 0), math.asin(way.y)))
end }
"""

# By each file's name: where the camera is, and what it looks at.
LEVELS: dict[str, tuple[Place, Place]] = {
    "Field": ((7, 3, 9), (0, 1.5, -2)),
    "Playground": ((-14, 7, 8), (2, 1, -32)),
    "Eastbridge": ((-30, 13, 27), (8, 4, -26)),
    "Corridor": ((11, 9, 9), (0, 0, -14)),
    "Siege": ((8, 5, 12), (0, 1, -6)),
    "Circuit": ((9, 5, 12), (0, 4, -25)),
    "Tower": ((22, 10, 26), (0, 12, -16)),
    "Alley": ((6, 4, -14), (0, 0, -30)),
    "Garden": ((8, 5, 10), (0, 3, -12)),
    "Meadow": ((10, 6, 14), (0, 5, -20)),
    "Gateway": ((14, 8, 10), (0, 1, -12)),
}

# How far away the camera is, and how far behind the vehicle's origin it aims.
VEHICLES: dict[str, tuple[float, float]] = {"Truck": (8, 0), "Rig": (14, 3), "FlyingScout": (6.5, 0), "Van": (6.8, 0)}


def take(file: Path, setup: dict[str, str], view: tuple[Place, Place]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        mod = Path(scratch, "camera")
        (mod / "tests").mkdir(parents=True)
        owner = file.relative_to(ROOT).parts
        needs = [owner[1]] if owner[0] == "mods" else []
        (mod / "mod.json").write_text(json.dumps({"version": "1", "capabilities": ["camera"], "dependencies": needs}))
        (mod / "camera.luau").write_text(CAMERA % view)
        ticks = 420 if file.stem == "Siege" else 60
        (mod / "tests/a.scenario").write_text(json.dumps({**setup, "steps": [{"tick": ticks, "screenshot": "a"}]}))
        others = [
            part
            for it in (ROOT / "target/mods").iterdir()
            if it.name in (*needs, "neighbours")
            for part in ("--with", str(it))
        ]
        subprocess.run([ROOT / "target/debug/towbar", "test", mod, "--update", *others], check=True)
        # The middle has no HUD.
        crop = [
            "-gravity",
            "center",
            "-crop",
            "576x324+0+0",
            "+repage",
            "-resize",
            "416x234",
            "-strip",
            "-quality",
            "85",
        ]
        subprocess.run(["convert", mod / "tests/a.png", *crop, file.with_suffix(".jpg")], check=True)


def main() -> None:
    for pack in [ROOT / "examples/sandbox/sandbox_res", *ROOT.glob("mods/*/*_res")]:
        for file in pack.glob("levels/*.scene"):
            take(file, {"level": f"{pack.name}/levels/{file.name}"}, LEVELS[file.stem])
        for file in (it for it in pack.glob("blueprints/Vehicles/*.blueprint") if it.stem != "Trailer"):
            far, back = VEHICLES.get(file.stem, (5.6, 0))
            take(
                file,
                {"avatar": f"Vehicles/{file.stem}"},
                ((-0.8 * far, 0.3 * far + 0.5, back - 0.6 * far), (0, 1.1, back)),
            )


if __name__ == "__main__":
    main()
