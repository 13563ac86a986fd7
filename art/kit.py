"""Shapes to build meshes from, inside Blender. All places are the game's: y is up, and -z is ahead."""

import math
from collections.abc import Sequence
from pathlib import Path

import bmesh
import bpy
from bpy.types import Material, Object
from mathutils import Euler, Matrix, Vector

Point = Sequence[float]

ROOT: Path = Path(__file__).resolve().parents[1]
TO_BLENDER: Matrix = Matrix.Rotation(math.pi / 2, 4, "X")
SIDES: tuple[int, int] = (-1, 1)


def paint(colour: str, roughness: float = 0.6, metalness: float = 0.0, glow: float = 0.0) -> Material:
    """`colour` is six hexadecimal digits of sRGB."""
    name = f"{colour} {roughness} {metalness} {glow}"
    if name in bpy.data.materials:
        return bpy.data.materials[name]
    material = bpy.data.materials.new(name)
    material.use_nodes = material.use_backface_culling = True
    linear = [(part / 255) ** 2.2 for part in bytes.fromhex(colour)] + [1.0]
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = linear
    inputs["Roughness"].default_value = roughness
    inputs["Metallic"].default_value = metalness
    if glow:
        inputs["Emission"].default_value = linear
        inputs["Emission Strength"].default_value = glow
    return material


def placing(at: Point = (0, 0, 0), turn: Point = (0, 0, 0)) -> Matrix:
    return Matrix.Translation(at) @ Euler(turn).to_matrix().to_4x4()


def _finish(shape: bmesh.types.BMesh, material: Material, matrix: Matrix, bevel: float = 0.0) -> Object:
    bmesh.ops.remove_doubles(shape, verts=shape.verts, dist=1e-5)
    bmesh.ops.recalc_face_normals(shape, faces=shape.faces)
    if bevel:
        sharp = [edge for edge in shape.edges if edge.calc_face_angle(0) > 0.5]
        bmesh.ops.bevel(shape, geom=sharp, offset=bevel, segments=1, affect="EDGES", clamp_overlap=True)
    shape.transform(TO_BLENDER @ matrix)
    for face in shape.faces:
        face.smooth = True
    mesh = bpy.data.meshes.new("Part")
    shape.to_mesh(mesh)
    mesh.use_auto_smooth, mesh.auto_smooth_angle = True, 0.6
    mesh.materials.append(material)
    part = bpy.data.objects.new("Part", mesh)
    bpy.context.collection.objects.link(part)
    return part


def _skin(rings: Sequence[Sequence[Point]], is_capped: bool) -> bmesh.types.BMesh:
    shape = bmesh.new()
    corners = [[shape.verts.new(point) for point in ring] for ring in rings]
    for ring, following in zip(corners, corners[1:], strict=False):
        for side in range(len(ring)):
            shape.faces.new([ring[side - 1], ring[side], following[side], following[side - 1]])
    for end in (corners[0], corners[-1]) if is_capped else ():
        shape.faces.new(end)
    return shape


def box(material: Material, size: Point, at: Point, turn: Point = (0, 0, 0), bevel: float = 0.02) -> Object:
    x, y, z = (side / 2 for side in size)
    rings = [[(-x, -y, end), (x, -y, end), (x, y, end), (-x, y, end)] for end in (-z, z)]
    return _finish(_skin(rings, True), material, placing(at, turn), min(bevel, min(size) / 3))


def hull(material: Material, sections: Sequence[Point], x: float = 0.0, bevel: float = 0.04) -> Object:
    """Each section is its z, its bottom, its top, and its half width at the bottom and at the top."""
    rings = [
        [(-wide, low, z), (wide, low, z), (narrow, high, z), (-narrow, high, z)]
        for z, low, high, wide, narrow in sections
    ]
    return _finish(_skin(rings, True), material, placing((x, 0, 0)), bevel)


def lathe(
    material: Material, outline: Sequence[Point], at: Point = (0, 0, 0), turn: Point = (0, 0, 0), sides: int = 16
) -> Object:
    """Turns an outline of radii and heights about y."""
    angles = [math.tau * side / sides for side in range(sides)]
    rings = [[(radius * math.cos(it), y, radius * math.sin(it)) for it in angles] for radius, y in outline]
    return _finish(_skin(rings, False), material, placing(at, turn))


def arc(radius: float, middle: Point = (0, 0), steps: int = 8, sweep: float = math.pi) -> list[Point]:
    """An outline from the bottom up: half a circle for a ball, or a whole one for a ring."""
    angles = [sweep * step / steps for step in range(steps + 1)]
    return [(middle[0] + radius * math.sin(it), middle[1] - radius * math.cos(it)) for it in angles]


def tube(material: Material, radius: float, *points: Point) -> list[Object]:
    parts = []
    for start, end in zip(points, points[1:], strict=False):
        way = Vector(end) - Vector(start)
        outline = [(0, -radius / 2), (radius, 0), (radius, way.length), (0, way.length + radius / 2)]
        parts.append(lathe(material, outline, start, Vector((0, 1, 0)).rotation_difference(way).to_euler(), 12))
    return parts


def join(name: str, pivot: Point = (0, 0, 0)) -> Object:
    """Makes one object of all the parts that have none yet."""
    parts = [it for it in bpy.data.objects if it.name.startswith("Part")]
    with bpy.context.temp_override(active_object=parts[0], selected_editable_objects=parts):
        if len(parts) > 1:
            bpy.ops.object.join()
    whole = parts[0]
    whole.name = whole.data.name = name
    whole.location = TO_BLENDER @ Vector(pivot)
    whole.data.transform(Matrix.Translation(-whole.location))
    return whole


def animate(whole: Object, name: str, seconds: float, turns: Sequence[Point]) -> None:
    """Objects with an animation of the same name are exported with one."""
    for index, (x, y, z) in enumerate(turns):
        whole.rotation_euler = (x, -z, y)
        whole.keyframe_insert("rotation_euler", frame=24 * seconds * index / (len(turns) - 1))
    action = whole.animation_data.action
    for key in (key for curve in action.fcurves for key in curve.keyframe_points):
        key.interpolation = "LINEAR"
    track = whole.animation_data.nla_tracks.new()
    track.name = name
    track.strips.new(name, 0, action)
    whole.animation_data.action = None
    whole.rotation_euler = (0, 0, 0)


def clear() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)


def export(path: str, **options: object) -> None:
    """Writes all that has been built to a path from the repository's root, and starts afresh."""
    file = ROOT / path
    if any(it.name.startswith("Part") for it in bpy.data.objects):
        join(file.stem)
    file.parent.mkdir(parents=True, exist_ok=True)
    bpy.ops.export_scene.gltf(filepath=str(file), **options)
    clear()
