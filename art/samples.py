"""Files for the tests, in each of the ways that Blender exports them."""

import math

import bpy

from kit import ROOT, clear, export, lathe, paint

FOLDER: str = "tools/cli/tests/mods/gallery/gallery_res/blender"


def several() -> None:
    """Two materials on one mesh, a turned and scaled child, and the usual camera and light."""
    bpy.ops.mesh.primitive_cube_add(location=(0, 0, 1))
    cube = bpy.context.object
    cube.data.materials.append(paint("d8261c"))
    cube.data.materials.append(paint("1c7fe0"))
    cube.data.polygons[3].material_index = 1
    bpy.ops.mesh.primitive_cone_add(location=(2, 0, 0), rotation=(0, math.pi / 2, 0))
    bpy.context.object.scale, bpy.context.object.parent = (0.5, 0.5, 1), cube
    bpy.ops.object.camera_add(location=(9, 9, 9))
    bpy.ops.object.light_add(location=(-9, 9, 9))
    export(f"{FOLDER}/Several.glb", export_cameras=True, export_lights=True)


def painted(file: str, form: str, picture_format: str) -> None:
    picture = bpy.data.images.new("colour grid é", 64, 64)
    picture.generated_type = "COLOR_GRID"
    material = paint("ffffff")
    source = material.node_tree.nodes.new("ShaderNodeTexImage")
    source.image = picture
    material.node_tree.links.new(
        source.outputs["Color"], material.node_tree.nodes["Principled BSDF"].inputs["Base Color"]
    )
    bpy.ops.mesh.primitive_cube_add(location=(0, 0, 1))
    bpy.context.object.data.materials.append(material)
    export(f"{FOLDER}/{file}", export_format=form, export_image_format=picture_format)


def bare() -> None:
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=1, location=(0, 0, 1))
    export(f"{FOLDER}/Bare.glb", export_normals=False, export_materials="NONE", export_texcoords=False)


def skinned() -> None:
    """A post whose upper bone bends over by a quarter turn in a second."""
    post = lathe(paint("ffc21a"), [(0, 0), *((0.3, step / 2) for step in range(7)), (0, 3)], sides=8)
    post.name = "Post"
    bpy.ops.object.armature_add()
    rig = bpy.context.object
    bpy.ops.object.mode_set(mode="EDIT")
    lower, upper = rig.data.edit_bones[0], rig.data.edit_bones.new("Upper")
    lower.tail = upper.head = (0, 0, 1.5)
    upper.tail, upper.parent = (0, 0, 3), lower
    bpy.ops.object.mode_set(mode="OBJECT")
    post.select_set(True)
    bpy.ops.object.parent_set(type="ARMATURE_AUTO")
    bone = rig.pose.bones["Upper"]
    bone.rotation_mode = "XYZ"
    for frame, angle in ((0, 0.0), (24, math.pi / 2)):
        bone.rotation_euler = (0, 0, angle)
        bone.keyframe_insert("rotation_euler", frame=frame)
    rig.animation_data.action.name = "Bend"
    bpy.context.scene.frame_start = 0
    export(f"{FOLDER}/Skinned.glb")


def build() -> None:
    clear()
    (ROOT / FOLDER).mkdir(parents=True, exist_ok=True)
    several()
    painted("Separate.gltf", "GLTF_SEPARATE", "AUTO")
    painted("Embedded.gltf", "GLTF_EMBEDDED", "JPEG")
    bare()
    skinned()
