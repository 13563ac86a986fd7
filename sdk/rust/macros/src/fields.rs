//! `#[derive(Fields)]`.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Attribute, Data, DataEnum, DeriveInput, Error, Expr, ExprLit, ExprRange, Field, Fields};
use syn::{Ident, Lit, LitStr, Meta, RangeLimits, Token};

pub fn derive(input: &DeriveInput) -> Result<TokenStream, Error> {
    match &input.data {
        Data::Struct(data) if !matches!(data.fields, Fields::Unnamed(_)) => {
            group(input, &data.fields)
        }
        Data::Enum(data) if data.variants.iter().all(|it| it.fields.is_empty()) => {
            Ok(choice(&input.ident, data))
        }
        Data::Enum(data)
            if data
                .variants
                .iter()
                .all(|it| it.fields.len() <= 1 && !matches!(it.fields, Fields::Named(_))) =>
        {
            Ok(variant(&input.ident, data))
        }
        _ => Err(Error::new_spanned(
            &input.ident,
            "`Fields` is for a struct with named fields, or an enum whose cases are such as `Idle` and `Chase(Target)`",
        )),
    }
}

fn group(input: &DeriveInput, fields: &Fields) -> Result<TokenStream, Error> {
    let (ty, about, count) = (&input.ident, doc_comment(&input.attrs), fields.len() as u32);
    let name = ty.unraw().to_string().to_snake_case();
    let members: Vec<_> = fields.iter().filter_map(|field| field.ident.as_ref()).collect();
    let types = Vec::from_iter(fields.iter().map(|field| &field.ty));
    let mut migrations =
        Vec::from_iter(names(&input.attrs, "removed")?.into_iter().map(|old| quote!((#old, ""))));
    let mut described = Vec::new();
    for (field, member) in fields.iter().zip(&members) {
        let name = member.unraw().to_string();
        migrations.extend(
            names(&field.attrs, "renamed_from")?.into_iter().map(|old| quote!((#old, #name))),
        );
        described.push(describe(field, &name)?);
    }
    Ok(quote! {
        impl ::towbar::world::Fields for #ty {
            const NAME: &'static str = #name;
            const ABOUT: &'static str = #about;
            const MIGRATIONS: &'static [(&'static str, &'static str)] = &[#(#migrations),*];
        }

        impl ::towbar::world::FieldValue for #ty {
            const SIZE: ::core::option::Option<usize> =
                ::towbar::world::size_of_group(&[#(<#types as ::towbar::world::FieldValue>::SIZE),*]);

            #[inline]
            fn overwrite(&self, _row: &mut [u8]) {
                #(
                    ::towbar::world::FieldValue::overwrite(&self.#members, _row);
                    let _row = &mut _row[<#types as ::towbar::world::FieldValue>::SIZE.unwrap_or(0)..];
                )*
            }

            fn describe(mut field: ::towbar::world::Field, out: &mut ::std::vec::Vec<::towbar::world::Field>) {
                ::towbar::world::FieldValue::write(&<Self as ::core::default::Default>::default(), &mut field.defaults);
                out.push(::towbar::world::Field { kind: ::towbar::world::FieldType::Group, members: #count, ..field });
                #(#described;)*
            }

            fn write(&self, _row: &mut ::std::vec::Vec<u8>) {
                #(::towbar::world::FieldValue::write(&self.#members, _row);)*
            }

            #[inline]
            fn read(_row: &mut ::towbar::glue::Reader<'_>) -> ::towbar::Result<Self> {
                ::towbar::Result::Ok(Self { #(#members: ::towbar::world::FieldValue::read(_row)?),* })
            }
        }
    })
}

fn describe(field: &Field, name: &str) -> Result<TokenStream, Error> {
    let find = |key: &str| field.attrs.iter().find(|attribute| attribute.path().is_ident(key));
    let (ty, about, replicated) =
        (&field.ty, doc_comment(&field.attrs), find("replicated").is_some());
    let mut unreliable = false;
    if let Some(list) = find("replicated").filter(|it| it.meta.require_path_only().is_err()) {
        list.parse_nested_meta(|word| {
            unreliable = word.path.is_ident("unreliable");
            unreliable.then_some(()).ok_or_else(|| word.error("the only option is `unreliable`"))
        })?;
    }
    let unit = find("unit")
        .map(Attribute::parse_args::<LitStr>)
        .transpose()?
        .map(|it| it.value())
        .unwrap_or_default();
    let range = find("range").map(Attribute::parse_args::<ExprRange>).transpose()?;
    if let Some(open) = range
        .as_ref()
        .filter(|it| it.end.is_some() && matches!(it.limits, RangeLimits::HalfOpen(_)))
    {
        return Err(Error::new_spanned(open, "a range includes its end: write it with `..=`"));
    }
    let [min, max] = range.map_or([None, None], |it| [it.start, it.end]).map(|end| match end {
        Some(end) => quote!(::core::option::Option::Some((#end) as f64)),
        None => quote!(::core::option::Option::None),
    });
    Ok(quote! {
        let field = ::towbar::world::Field {
            name: #name.into(),
            unit: #unit.into(),
            about: #about.into(),
            min: #min,
            max: #max,
            replicated: #replicated,
            unreliable: #unreliable,
            ..::core::default::Default::default()
        };
        <#ty as ::towbar::world::FieldValue>::describe(field, out)
    })
}

fn choice(ty: &Ident, data: &DataEnum) -> TokenStream {
    let variants = Vec::from_iter(data.variants.iter().map(|variant| &variant.ident));
    let names = variants.iter().map(|variant| variant.unraw().to_string().to_snake_case());
    let places = Vec::from_iter(0..variants.len() as i32);
    quote! {
        impl ::towbar::world::FieldValue for #ty {
            const SIZE: ::core::option::Option<usize> = ::core::option::Option::Some(4);

            fn overwrite(&self, row: &mut [u8]) {
                let place: i32 = match self { #(Self::#variants => #places),* };
                row[..4].copy_from_slice(&place.to_le_bytes());
            }

            fn describe(field: ::towbar::world::Field, out: &mut ::std::vec::Vec<::towbar::world::Field>) {
                let choices = ::std::vec![#(#names.into()),*];
                out.push(::towbar::world::Field { kind: ::towbar::world::FieldType::Choice, choices, ..field });
            }

            fn write(&self, row: &mut ::std::vec::Vec<u8>) {
                let place: i32 = match self { #(Self::#variants => #places),* };
                row.extend(place.to_le_bytes());
            }

            fn read(row: &mut ::towbar::glue::Reader<'_>) -> ::towbar::Result<Self> {
                match ::towbar::glue::read::<i32>(row)? {
                    #(#places => ::towbar::Result::Ok(Self::#variants),)*
                    _ => ::towbar::Result::Err("the choice is unknown".into()),
                }
            }
        }
    }
}

fn variant(ty: &Ident, data: &DataEnum) -> TokenStream {
    let (mut described, mut written, mut read) = (Vec::new(), Vec::new(), Vec::new());
    for (place, case) in (0_u32..).zip(&data.variants) {
        let (ident, name, about) =
            (&case.ident, case.ident.unraw().to_string().to_snake_case(), doc_comment(&case.attrs));
        let field = quote!(::towbar::world::Field {
            name: #name.into(),
            about: #about.into(),
            kind: ::towbar::world::FieldType::Nothing,
            ..::core::default::Default::default()
        });
        let tag = quote!(row[start - 8..start - 4].copy_from_slice(&#place.to_le_bytes()));
        if let Some(Field { ty, .. }) = case.fields.iter().next() {
            described.push(quote!(<#ty as ::towbar::world::FieldValue>::describe(#field, out)));
            written.push(quote!(Self::#ident(payload) => { #tag; ::towbar::world::FieldValue::write(payload, row) }));
            read.push(quote!(#place => ::towbar::world::FieldValue::read(row).map(Self::#ident)));
        } else {
            described.push(quote!(out.push(#field)));
            written.push(quote!(Self::#ident {} => #tag));
            read.push(quote!(#place => ::towbar::Result::Ok(Self::#ident {})));
        }
    }
    let count = data.variants.len() as u32;
    quote! {
        impl ::towbar::world::FieldValue for #ty {
            fn describe(field: ::towbar::world::Field, out: &mut ::std::vec::Vec<::towbar::world::Field>) {
                out.push(::towbar::world::Field { kind: ::towbar::world::FieldType::Variant, members: #count, ..field });
                #(#described;)*
            }

            fn write(&self, row: &mut ::std::vec::Vec<u8>) {
                row.extend([0; 8]);
                let start = row.len();
                match self { #(#written,)* }
                let size = (row.len() - start) as u32;
                row[start - 4..start].copy_from_slice(&size.to_le_bytes());
            }

            fn read(row: &mut ::towbar::glue::Reader<'_>) -> ::towbar::Result<Self> {
                match ::towbar::glue::read::<(u32, u32)>(row)?.0 {
                    #(#read,)*
                    _ => ::towbar::Result::Err("the case is unknown".into()),
                }
            }
        }
    }
}

fn names(attributes: &[Attribute], key: &str) -> Result<Vec<String>, Error> {
    let mut names = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident(key)) {
        let listed = attribute.parse_args_with(|input: syn::parse::ParseStream<'_>| {
            Punctuated::<Ident, Token![,]>::parse_terminated_with(input, Ident::parse_any)
        })?;
        names.extend(listed.iter().map(|name| name.unraw().to_string()));
    }
    Ok(names)
}

fn doc_comment(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value().trim().to_owned()),
            _ => None,
        },
        _ => None,
    };
    Vec::from_iter(attributes.iter().filter_map(line)).join(" ")
}
