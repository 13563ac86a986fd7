//! Described fields: their types and values, and the ways in which those enter and leave the host.

mod bytes;
mod decoding;
mod described;
mod dormant_links;
mod fixed;
mod json;
mod json_schema;
mod keyed;
mod layout;
mod list_edits;
mod migration;
mod part;
mod pointer;
mod reading;
mod saving;
mod types;
mod value;

pub use bytes::{Encoder, ForClient, ForMod};
pub use decoding::{Decoder, Sender};
pub use described::{Angles, Described, Reference};
pub use json::float_json;
pub use keyed::case_of;
pub use layout::{FIELDS, require_name};
pub use list_edits::{RemovedItems, merge_json};
pub use part::{Blamed, Origin, Part};
pub use reading::{Links, Reading};
pub use saving::{Layouts, SavedData};
pub use types::{Kind, Member, Schema, Type, find_member};
pub use value::{Data, Row, Value};
