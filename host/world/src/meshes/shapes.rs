//! Each shape is made once for a mesh, a method and a scale, and is shared by the colliders that have it.

use std::sync::Arc;

use rapier3d::prelude::*;
use towbar::Ledger;

use super::files::Content;
use super::triangles::Triangles;
use super::{Meshes, Payer, Placed, decomposition, file_and_node, heights, hulls};
use crate::Object;
use crate::quotas::{MESH_FUEL, MESH_TRIANGLES};
use crate::roster::Roster;

/// What a shape takes for each triangle, with its tree and its normals, and for each hull.
const TRIANGLE_BYTES: usize = 140;
const HULL_BYTES: usize = 24 << 10;
const CELL_BYTES: usize = 5;
const SHAPE_BYTES: usize = 1024;

/// For gathering a triangle or a point, and for making a triangle part of a surface.
const GATHERING_FUEL: u64 = 20;
const SURFACE_FUEL: u64 = 1_000;

/// How a shape is made from triangles.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Method {
    /// The triangles themselves, which have no inside.
    Surface,
    Hull,
    /// Several hulls.
    Decomposition,
    Heights,
}

#[derive(Clone, Copy)]
pub struct Order<'a> {
    /// A file, or one node of it.
    pub path: &'a str,
    pub method: Method,
    pub scale: Vector,
    pub payer: Payer,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Recipe {
    digest: u64,
    node: Option<String>,
    method: Method,
    scale: [u32; 3],
}

#[derive(Clone)]
pub struct Made {
    /// With where its middle is, if it is not on the mesh's own axes.
    shape: Result<(SharedShape, Vector), String>,
    payer: Payer,
    bytes: usize,
}

/// The mod has no fuel for meshes until a later tick.
pub struct MustWait;

/// Its triangles, cells or hulls, and how many of those are hulls.
fn parts_of(shape: &dyn Shape) -> (usize, usize) {
    match shape.as_typed_shape() {
        TypedShape::TriMesh(mesh) => (mesh.num_triangles(), 0),
        TypedShape::HeightField(field) => (field.nrows() * field.ncols(), 0),
        TypedShape::Compound(all) => (all.shapes().len(), all.shapes().len()),
        _ => (1, 1),
    }
}

impl Meshes {
    /// The shape for an object's collider. It is none, and the log says why, if the mesh cannot be used.
    pub fn shape_for(
        &mut self,
        object: Object,
        (roster, ledger): (&Roster, &Ledger),
        order: Order<'_>,
    ) -> Result<Option<(SharedShape, Vector)>, MustWait> {
        let (payer, (file, node)) = (order.payer, file_and_node(order.path));
        self.remove(object);
        let has_fuel = self.account(payer).spent < ledger.limit(&MESH_FUEL);
        if !has_fuel && !self.has_read(file) {
            return Err(MustWait);
        }
        let made = match self.file((roster, ledger), payer, file) {
            Ok(content)
                if !has_fuel && !self.shapes.contains_key(&recipe(&content, node, order)) =>
            {
                return Err(MustWait);
            }
            Ok(content) => self.shape(ledger, &content, order).map(|it| (it, content.digest)),
            Err(why) => Err(why),
        };
        let placed = made.and_then(|(shape, digest)| {
            let (parts, hulls) = parts_of(&*shape.0);
            let fits = ledger.allows(&MESH_TRIANGLES, self.account(payer).parts + parts);
            fits.map_err(|why| why.message().to_owned())?;
            Ok((shape, Placed { digest: Some(digest), awaits_shape: false, payer, parts, hulls }))
        });
        match placed {
            Ok((shape, placed)) => {
                self.place(object, placed);
                Ok(Some(shape))
            }
            Err(why) => {
                self.place(object, Placed::default());
                self.complain(payer, stand_in_text(order.path, &why));
                Ok(None)
            }
        }
    }

    /// What the log would say of a collider, if anything.
    pub fn fault(&mut self, sources: (&Roster, &Ledger), order: Order<'_>) -> Option<String> {
        let content = self.file(sources, order.payer, file_and_node(order.path).0);
        let fault = content.and_then(|it| self.shape(sources.1, &it, order)).err();
        fault.map(|why| stand_in_text(order.path, &why))
    }

    fn shape(
        &mut self,
        ledger: &Ledger,
        content: &Content,
        order: Order<'_>,
    ) -> Result<(SharedShape, Vector), String> {
        let (payer, node) = (order.payer, file_and_node(order.path).1);
        let recipe = recipe(content, node, order);
        if let Some(known) = self.shapes.get(&recipe) {
            return known.shape.clone();
        }
        let mut fuel = (content.nodes.len() + self.shapes.len()) as u64 * GATHERING_FUEL;
        let shape = if order.method == Method::Decomposition && order.scale != Vector::ONE {
            // Finding the pieces is what takes long, and they are the same at any scale.
            let whole = self.shape(ledger, content, Order { scale: Vector::ONE, ..order });
            let scaled = whole.and_then(|it| decomposition::scaled(&it.0, order.scale, &mut fuel));
            scaled.map(|shape| (shape, Vector::ZERO))
        } else {
            match Triangles::gather(&content.nodes, node, order.scale, &mut fuel) {
                Ok(triangles) => {
                    let is_surface = order.method == Method::Surface;
                    let expected = if is_surface { triangles.indices.len() } else { 0 };
                    self.account(payer).spent += std::mem::take(&mut fuel);
                    self.require_room(ledger, payer, expected * TRIANGLE_BYTES)?;
                    make(triangles, order.method, &mut fuel)
                }
                Err(why) => Err(why),
            }
        };
        self.account(payer).spent += fuel;
        let (parts, hulls) = shape.as_ref().map_or((0, 0), |it| parts_of(&*it.0));
        let each = if order.method == Method::Heights { CELL_BYTES } else { TRIANGLE_BYTES };
        let bytes = SHAPE_BYTES + (parts - hulls) * each + hulls * HULL_BYTES;
        self.require_room(ledger, payer, bytes)?;
        self.account(payer).bytes += bytes;
        self.shapes.insert(recipe, Made { shape: shape.clone(), payer, bytes });
        shape
    }

    pub(super) fn drop_unused_shapes(&mut self, is_paid_by: impl Fn(Payer) -> bool) {
        let is_unused = |_: &Recipe, made: &mut Made| {
            let is_used = made.shape.as_ref().is_ok_and(|it| Arc::strong_count(&it.0.0) > 1);
            is_paid_by(made.payer) && !is_used
        };
        for (_, made) in self.shapes.extract_if(.., is_unused) {
            self.accounts.entry(made.payer).or_default().bytes -= made.bytes;
        }
    }
}

fn recipe(content: &Content, node: Option<&str>, order: Order<'_>) -> Recipe {
    let scale = order.scale.to_array().map(f32::to_bits);
    Recipe { digest: content.digest, node: node.map(str::to_owned), method: order.method, scale }
}

fn stand_in_text(path: &str, why: &str) -> String {
    format!("a plain cuboid stands in for the collider `{path}`: {why}")
}

fn make(
    triangles: Triangles,
    method: Method,
    fuel: &mut u64,
) -> Result<(SharedShape, Vector), String> {
    let shape = match method {
        Method::Heights => return heights::field(&triangles, fuel),
        Method::Surface => {
            *fuel += triangles.indices.len() as u64 * SURFACE_FUEL;
            triangles.into_surface()?
        }
        Method::Hull => hulls::around(&triangles.points, hulls::FINE, fuel),
        Method::Decomposition => decomposition::of(&triangles, fuel),
    };
    Ok((shape, Vector::ZERO))
}
