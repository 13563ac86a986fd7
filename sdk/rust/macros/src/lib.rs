//! The attributes and derives of the Rust SDK. Mods get them from their game's prelude.

mod fields;

use proc_macro::TokenStream;
use quote::{format_ident, quote};
use syn::{DeriveInput, Error, Ident, ImplItem, ItemImpl, parse_macro_input, parse_quote};

/// Makes the host call the hooks in this `impl`: of `Mod`, or of an API's hooks trait.
#[proc_macro_attribute]
pub fn export(_arguments: TokenStream, item: TokenStream) -> TokenStream {
    let block = parse_macro_input!(item as ItemImpl);
    let Some((hooks, _)) = &block.trait_ else {
        let message = "`#[export]` goes on an `impl` of `Mod` or of an API's hooks trait";
        return Error::new_spanned(&block.self_ty, message).into_compile_error().into();
    };
    let (state, methods) = (&block.self_ty, methods(&block));
    // Beside each hooks trait, the bindings have a macro of the same name that knows the ABI.
    quote! {
        #block
        #hooks!(#state);
        #(#hooks!(#state, #hooks, #methods);)*
    }
    .into()
}

/// Goes on an `impl` of `Component`, so that it runs only in the phases that it has methods for.
#[proc_macro_attribute]
pub fn component(_arguments: TokenStream, item: TokenStream) -> TokenStream {
    let mut block = parse_macro_input!(item as ItemImpl);
    let phases = methods(&block)
        .map(|method| format_ident!("{}", method.to_string().to_uppercase(), span = method.span()));
    let constant = parse_quote! {
        const PHASES: ::towbar::world::Phases =
            ::towbar::world::Phases::empty()#(.union(::towbar::world::Phases::#phases))*;
    };
    block.items.push(constant);
    quote!(#block).into()
}

/// Describes a struct's fields to the host, which then owns their values.
/// Doc comments become the help that editors show. On an enum, it makes a choice or a variant for such a field.
///
/// - `#[replicated]` sends each change of a field from the server to the clients. With
///   `#[replicated(unreliable)]` a client may miss some, but never the last.
/// - `#[unit("m/s")]` and `#[range(0.0..=1.0)]` describe its numbers.
/// - `#[renamed_from(old)]` on a field, and `#[removed(old, older)]` on the struct, let older files load.
#[proc_macro_derive(Fields, attributes(replicated, unit, range, renamed_from, removed))]
pub fn derive_fields(item: TokenStream) -> TokenStream {
    let input = parse_macro_input!(item as DeriveInput);
    fields::derive(&input).unwrap_or_else(Error::into_compile_error).into()
}

fn methods(block: &ItemImpl) -> impl Iterator<Item = &Ident> {
    block.items.iter().filter_map(|item| match item {
        ImplItem::Fn(method) => Some(&method.sig.ident),
        _ => None,
    })
}
