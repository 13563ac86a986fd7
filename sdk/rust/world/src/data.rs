//! Data assets whose type is a struct of this mod's.

use std::marker::PhantomData;
use std::ops::Deref;

use towbar_sdk::glue::{Encode, Guest, Reader, read};
use towbar_sdk::{ErrorKind, Result};

use crate::fields::{full_name, layout, row_of};
use crate::{Asset, Field, FieldType, FieldValue, Fields};

/// Tells the host about a type of data asset. Call it from `start`, on both sides.
pub fn register_asset<T: Fields>() -> Result<()> {
    Asset::define(&layout::<T>())
}

/// A handle to an asset of type `T`. It dereferences to [`Asset`], for `revision`, `save` and the rest.
///
/// As a field it is `Option<Data<T>>`, which a file gives as `{"$asset": path}` or `{"$data": {..}}`.
///
/// ```
/// # extern crate self as towbar;
/// # pub extern crate towbar_world_sdk as world;
/// # pub use towbar_sdk::*;
/// # use {towbar_sdk::prelude::*, towbar_world_sdk::prelude::*};
/// # fn main() {}
/// #[derive(Default, Fields)]
/// struct Tune {
///     pitch: f32,
/// }
///
/// /// After `register_asset::<Tune>()` in `start`.
/// fn pitch() -> Result<f32> {
///     Ok(Data::<Tune>::load("horn_res/Loud.asset")?.read()?.pitch)
/// }
/// ```
///
/// # Errors
/// Loading is refused if the file is missing, broken or of another type, and writing if a field leaves its range.
pub struct Data<T>(Asset, PhantomData<T>);

impl<T: Fields> Data<T> {
    /// The shared copy of the asset at a resource path.
    pub fn load(path: &str) -> Result<Self> {
        Asset::load(path)?.try_into()
    }

    /// A new duplicate of what `save` has put under a key of this mod's storage.
    pub fn load_saved(key: &str) -> Result<Option<Self>> {
        Asset::load_saved(key)?.map(Self::try_from).transpose()
    }

    /// A copy that is this mod's own to change, until it is discarded.
    pub fn duplicate(&self) -> Result<Self> {
        Ok(Self(self.0.duplicate()?, PhantomData))
    }

    /// What it holds now.
    pub fn read(&self) -> Result<T> {
        T::read(&mut Reader::new(&self.0.row()?))
    }

    /// Changes it on this side, for all that share it. No file is changed.
    pub fn write(&self, value: &T) -> Result<()> {
        self.0.set_row(&row_of(value))
    }
}

impl<T: Fields> TryFrom<Asset> for Data<T> {
    type Error = towbar_sdk::Error;

    fn try_from(asset: Asset) -> Result<Self> {
        match (asset.type_name()?, full_name::<T>()) {
            (found, wanted) if found == wanted => Ok(Self(asset, PhantomData)),
            (found, wanted) => {
                Err(ErrorKind::WrongType
                    .because(format!("the asset is a `{found}`, not a `{wanted}`")))
            }
        }
    }
}

impl<T> Deref for Data<T> {
    type Target = Asset;

    fn deref(&self) -> &Asset {
        &self.0
    }
}

impl<T> Clone for Data<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Data<T> {}

impl<T> std::fmt::Debug for Data<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: Fields> FieldValue for Option<Data<T>> {
    const SIZE: Option<usize> = Some(8);

    fn overwrite(&self, row: &mut [u8]) {
        row[..8].copy_from_slice(&self.map_or(0, |data| data.0.0.get()).to_le_bytes());
    }

    fn describe(field: Field, out: &mut Vec<Field>) {
        out.push(Field { kind: FieldType::Asset, asset_type: T::NAME.into(), ..field });
    }

    fn write(&self, row: &mut Vec<u8>) {
        self.map(|data| data.0).encode(row, &mut Guest);
    }

    fn read(row: &mut Reader<'_>) -> Result<Self> {
        Ok(read::<Option<Asset>>(row)?.map(|asset| Data(asset, PhantomData)))
    }
}
