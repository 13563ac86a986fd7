//! `#[derive(Fields)]`.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Error, Fields};

pub fn derive(input: &DeriveInput) -> Result<TokenStream, Error> {
    let ty = &input.ident;
    let fields = match &input.data {
        Data::Struct(data) if !matches!(data.fields, Fields::Unnamed(_)) => &data.fields,
        _ => return Err(Error::new_spanned(ty, "a component is a struct with named fields")),
    };
    let name = ty.unraw().to_string().to_snake_case();
    let members: Vec<_> = fields.iter().filter_map(|field| field.ident.as_ref()).collect();
    let described = fields.iter().zip(&members).map(|(field, member)| {
        let (name, ty) = (member.unraw().to_string(), &field.ty);
        let replicated =
            field.attrs.iter().any(|attribute| attribute.path().is_ident("replicated"));
        quote!(<#ty as ::towbar::world::FieldValue>::describe(#name, #replicated))
    });
    Ok(quote! {
        impl ::towbar::world::Fields for #ty {
            const NAME: &'static str = #name;

            fn describe() -> ::std::vec::Vec<::towbar::world::Field> {
                ::std::vec![#(#described),*]
            }

            fn write_row(&self, _row: &mut ::std::vec::Vec<u8>) {
                #(::towbar::glue::Encode::encode(&self.#members, _row, &mut ::towbar::glue::Guest);)*
            }

            fn read_row(_row: &mut ::towbar::glue::Reader<'_>) -> ::towbar::Result<Self> {
                ::towbar::Result::Ok(Self { #(#members: ::towbar::glue::read(_row)?),* })
            }
        }
    })
}
