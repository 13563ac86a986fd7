"""Many flat-shaded parts as one mesh with vertex colours, which takes few draw calls however large it is."""

import math
from collections.abc import Sequence

import bpy
from bpy.types import Material, Object
from mathutils import Matrix, Vector

from kit import TO_BLENDER, Point, paint, placing

BOX_FACES: list[list[int]] = [[3, 2, 1, 0], [4, 5, 6, 7], [0, 1, 5, 4], [1, 2, 6, 5], [2, 3, 7, 6], [3, 0, 4, 7]]


def linear(colour: str) -> list[float]:
    return [(part / 255) ** 2.2 for part in bytes.fromhex(colour)] + [1.0]


def marker(name: str, at: Point, heading: float = 0.0) -> Object:
    """A named place, with nothing to draw."""
    empty = bpy.data.objects.new(name, None)
    empty.location, empty.rotation_euler = TO_BLENDER @ Vector(at), (0, 0, heading)
    bpy.context.collection.objects.link(empty)
    return empty


class Clay:
    """A colour is six hexadecimal digits. One that glows, or is not matt, is a material instead."""

    def __init__(self) -> None:
        self.axes: Matrix = Matrix()
        self._points: list[Vector] = []
        self._colours: list[list[float]] = []
        self._faces: list[tuple[list[int], Material]] = []

    def add(self, colour: str | Material, points: Sequence[Point], faces: Sequence[Sequence[int]]) -> None:
        material, tint = (paint("ffffff", 0.9), colour) if isinstance(colour, str) else (colour, "ffffff")
        self._faces += [([len(self._points) + corner for corner in face], material) for face in faces]
        self._points += [TO_BLENDER @ self.axes @ Vector(point) for point in points]
        self._colours += [linear(tint)] * len(points)

    def sheet(self, colour: str | Material, *corners: Point) -> None:
        """It is seen from where its corners run anticlockwise."""
        self.add(colour, corners, [range(len(corners))])

    def floor(self, colour: str | Material, x: Point, z: Point, y: float) -> None:
        self.sheet(colour, (x[0], y, z[0]), (x[0], y, z[1]), (x[1], y, z[1]), (x[1], y, z[0]))

    def pane(self, colour: str | Material, size: Point, at: Point) -> None:
        """It faces +z. `at` is the middle of its lower edge."""
        (x, y, z), half, top = at, size[0] / 2, at[1] + size[1]
        self.sheet(colour, (x - half, y, z), (x + half, y, z), (x + half, top, z), (x - half, top, z))

    def block(self, colour: str | Material, size: Point, at: Point, top: Point | None = None) -> None:
        """`at` is the middle of its base. `top` is the width and depth of its top, if they are others."""
        corners = [(-1, -1), (-1, 1), (1, 1), (1, -1)]
        levels = [((size[0], size[2]), at[1]), (top or (size[0], size[2]), at[1] + size[1])]
        points = [(at[0] + x * wide / 2, y, at[2] + z * deep / 2) for (wide, deep), y in levels for x, z in corners]
        self.add(colour, points, BOX_FACES)

    def turned(self, colour: str | Material, outline: Sequence[Point], at: Point, sides: int = 8) -> None:
        """Turns an outline of radii and rising heights about y."""
        angles = [-math.tau * side / sides for side in range(sides)]
        points = [(at[0] + r * math.cos(it), at[1] + y, at[2] + r * math.sin(it)) for r, y in outline for it in angles]
        starts = [
            (ring * sides + side, ring * sides + (side + 1) % sides)
            for ring in range(len(outline) - 1)
            for side in range(sides)
        ]
        self.add(colour, points, [[one, other, other + sides, one + sides] for one, other in starts])

    def stand(self, at: Point, heading: float = 0.0) -> None:
        """Sets the axes of the parts that follow."""
        self.axes = placing(at, (0, heading, 0))

    def finish(self, name: str) -> None:
        mesh, materials = bpy.data.meshes.new(name), list(dict.fromkeys(it[1] for it in self._faces))
        mesh.from_pydata(self._points, [], [it[0] for it in self._faces])
        for material in materials:
            mesh.materials.append(material)
        for face, (_, material) in zip(mesh.polygons, self._faces, strict=False):
            face.material_index = materials.index(material)
        colours = mesh.color_attributes.new("Colour", "BYTE_COLOR", "POINT")
        colours.data.foreach_set("color", [part for colour in self._colours for part in colour])
        mesh.color_attributes.active_color, mesh.color_attributes.render_color_index = colours, 0
        bpy.context.collection.objects.link(bpy.data.objects.new(name, mesh))
