//! A source file, parsed into the pieces that an export may keep or leave out.

use anyhow::{Result, anyhow};
use proc_macro2::{Spacing, TokenStream, TokenTree};
use std::ops::Range;
use syn::spanned::Spanned;
use syn::{ImplItem, Item, TraitItem, UseTree};

/// The segments of a path such as `super::parts::ranks`.
pub type Path = Vec<String>;

pub struct Module<'a> {
    /// From `variants`.
    pub path: Path,
    pub text: &'a str,
    /// In the order of the text, a member after its owner.
    pub pieces: Vec<Piece>,
    pub imports: Vec<Import>,
}

pub struct Piece {
    pub kind: Kind,
    /// Empty if it has none.
    pub name: String,
    /// Its attributes and doc comments included.
    pub bytes: Range<usize>,
    /// The paths in its text, those of its members aside. A lone word is a path too.
    pub mentions: Vec<Path>,
}

pub enum Kind {
    /// A function, type, constant or macro.
    Named,
    Trait,
    Impl {
        of_trait: Option<Path>,
        for_type: Option<Path>,
    },
    /// A function or constant of the trait or `impl` that is piece `owner`.
    Member {
        owner: usize,
    },
    /// One name of a `use` item.
    Imported(Path),
    /// A macro call or the like, which may define anything.
    Opaque,
    /// Tests, `mod` lines and the registry.
    ForTheLab,
}

/// A `use` item.
pub struct Import {
    pub bytes: Range<usize>,
    pub tree: UseTree,
    /// The pieces that are its names.
    pub pieces: Range<usize>,
}

impl<'a> Module<'a> {
    pub fn parse(file: &str, text: &'a str) -> Result<Self> {
        let tokens: TokenStream = text.parse().map_err(|error| anyhow!("{error}"))?;
        let parsed: syn::File = syn::parse2(tokens.clone())?;
        let path =
            file.trim_end_matches(".rs").split(['/', '\\']).filter(|&name| name != "mod").map(str::to_owned);
        let mut module = Self { path: path.collect(), text, pieces: Vec::new(), imports: Vec::new() };
        parsed.items.into_iter().for_each(|item| module.add_item(item));

        let mut paths = Vec::new();
        find_paths(tokens, &mut paths);
        for (at, path) in paths {
            let innermost = module.pieces.iter_mut().rfind(|piece| piece.bytes.contains(&at));
            if let Some(piece) = innermost.filter(|piece| !matches!(piece.kind, Kind::Imported(_))) {
                piece.mentions.push(path);
            }
        }
        Ok(module)
    }

    fn add(&mut self, kind: Kind, name: impl ToString, bytes: Range<usize>) {
        self.pieces.push(Piece { kind, name: name.to_string(), bytes, mentions: Vec::new() });
    }

    fn add_item(&mut self, item: Item) {
        let (bytes, owner) = (item.span().byte_range(), self.pieces.len());
        match item {
            Item::Const(syn::ItemConst { ident, .. }) if ident == "_" => self.add(Kind::Opaque, "", bytes),
            Item::Const(syn::ItemConst { ident, .. })
            | Item::Enum(syn::ItemEnum { ident, .. })
            | Item::Fn(syn::ItemFn { sig: syn::Signature { ident, .. }, .. })
            | Item::Macro(syn::ItemMacro { ident: Some(ident), .. })
            | Item::Mod(syn::ItemMod { ident, content: Some(_), .. })
            | Item::Static(syn::ItemStatic { ident, .. })
            | Item::Struct(syn::ItemStruct { ident, .. })
            | Item::Type(syn::ItemType { ident, .. })
            | Item::Union(syn::ItemUnion { ident, .. }) => self.add(Kind::Named, ident, bytes),
            Item::Mod(_) => self.add(Kind::ForTheLab, "", bytes),
            Item::Macro(call) if segments(&call.mac.path).ends_with(&["registry".to_owned()]) => {
                self.add(Kind::ForTheLab, "", bytes);
            }
            Item::Trait(item) => {
                self.add(Kind::Trait, item.ident, bytes);
                for member in &item.items {
                    if let TraitItem::Const(syn::TraitItemConst { ident, .. })
                    | TraitItem::Fn(syn::TraitItemFn { sig: syn::Signature { ident, .. }, .. }) = member
                    {
                        self.add(Kind::Member { owner }, ident, member.span().byte_range());
                    }
                }
            }
            Item::Impl(item) => {
                let of_trait = item.trait_.map(|(_, path, _)| segments(&path));
                let for_type = match &*item.self_ty {
                    syn::Type::Path(named) => Some(segments(&named.path)),
                    _ => None,
                };
                self.add(Kind::Impl { of_trait, for_type }, "", bytes);
                for member in &item.items {
                    if let ImplItem::Const(syn::ImplItemConst { ident, .. })
                    | ImplItem::Fn(syn::ImplItemFn { sig: syn::Signature { ident, .. }, .. }) = member
                    {
                        self.add(Kind::Member { owner }, ident, member.span().byte_range());
                    }
                }
            }
            Item::Use(item) => {
                self.add_imported(&item.tree, &[]);
                self.imports.push(Import { bytes, tree: item.tree, pieces: owner..self.pieces.len() });
            }
            _ => self.add(Kind::Opaque, "", bytes),
        }
    }

    fn add_imported(&mut self, tree: &UseTree, prefix: &[String]) {
        let joined = |last: &syn::Ident| -> Path {
            prefix.iter().cloned().chain((last != "self").then(|| last.to_string())).collect()
        };
        let (path, name) = match tree {
            UseTree::Path(step) => return self.add_imported(&step.tree, &joined(&step.ident)),
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_imported(tree, prefix));
            }
            UseTree::Name(name) => (joined(&name.ident), joined(&name.ident).pop().unwrap_or_default()),
            UseTree::Rename(rename) => (joined(&rename.ident), rename.rename.to_string()),
            UseTree::Glob(_) => (prefix.to_vec(), "*".to_owned()),
        };
        self.add(Kind::Imported(path), name, tree.span().byte_range());
    }
}

fn segments(path: &syn::Path) -> Path {
    path.segments.iter().map(|segment| segment.ident.to_string()).collect()
}

/// Appends each path with the byte at which it starts. Tokens show what the syntax tree hides: the
/// insides of macros.
fn find_paths(tokens: TokenStream, paths: &mut Vec<(usize, Path)>) {
    // How much of a word and the `::` after it has just gone by: 1 for the word, 3 for all of it.
    let mut seen = 0;
    for token in tokens {
        let at = token.span().byte_range().start;
        seen = match (token, seen, paths.last_mut()) {
            (TokenTree::Ident(word), 3, Some((_, path))) => {
                path.push(word.to_string());
                1
            }
            (TokenTree::Ident(word), ..) => {
                paths.push((at, vec![word.to_string()]));
                1
            }
            (TokenTree::Punct(mark), 1, _) if mark.as_char() == ':' && mark.spacing() == Spacing::Joint => 2,
            (TokenTree::Punct(mark), 2, _) if mark.as_char() == ':' => 3,
            (TokenTree::Punct(_), ..) => 0,
            (TokenTree::Group(group), ..) => {
                find_paths(group.stream(), paths);
                0
            }
            (TokenTree::Literal(literal), ..) => {
                // A format string names things too.
                let text = literal.to_string();
                let names = text.split('{').skip(1).filter_map(|field| field.split(['}', ':']).next());
                paths.extend(names.map(|name| (at, vec![name.to_owned()])));
                0
            }
        };
    }
}
