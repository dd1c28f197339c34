//! Finds the pieces of source that a variant uses.
//!
//! Paths are followed through modules and imports, as the compiler follows them. Types are not
//! known, so a method is kept if used code names any method of that name.

use super::source::{Kind, Module, Piece};
use anyhow::{Result, bail, ensure};
use std::collections::HashSet;

/// A module's index, and a piece's index within it.
pub type Id = (usize, usize);

pub fn used_pieces(modules: &[Module<'_>], roots: &[&str]) -> Result<HashSet<Id>> {
    let mut usage = Usage { modules, used: HashSet::new(), words: vec![HashSet::new(); modules.len()] };
    for root in roots {
        let found = usage.follow(&[], &root.split("::").map(str::to_owned).collect::<Vec<_>>());
        ensure!(!found.is_empty(), "variants/ has no item {root}");
        found.into_iter().for_each(|id| usage.mark(id));
    }
    let all =
        || (0..modules.len()).flat_map(|at| (0..modules[at].pieces.len()).map(move |piece| (at, piece)));
    loop {
        let implied: Vec<_> = all().filter(|id| !usage.used.contains(id) && usage.is_implied(*id)).collect();
        if implied.is_empty() {
            break;
        }
        implied.into_iter().for_each(|id| usage.mark(id));
    }
    for &id in &usage.used {
        if let Piece { kind: Kind::Imported(path), name, .. } = usage.piece(id)
            && name == "*"
            && matches!(path.first().map(String::as_str), Some("crate" | "super" | "self"))
        {
            bail!("cannot export `use {}::*`: import each item by name", path.join("::"));
        }
    }
    Ok(usage.used)
}

struct Usage<'a> {
    modules: &'a [Module<'a>],
    used: HashSet<Id>,
    /// For each module, the words in its used pieces. Empty if it has none.
    words: Vec<HashSet<&'a str>>,
}

impl<'a> Usage<'a> {
    fn piece(&self, (module, piece): Id) -> &'a Piece {
        &self.modules[module].pieces[piece]
    }

    fn mark(&mut self, id: Id) {
        if !self.used.insert(id) {
            return;
        }
        let piece = self.piece(id);
        let imported = if let Kind::Imported(path) = &piece.kind { Some(path) } else { None };
        for path in piece.mentions.iter().chain(imported) {
            self.words[id.0].extend(path.iter().map(String::as_str));
            self.follow(&self.modules[id.0].path, path).into_iter().for_each(|next| self.mark(next));
        }
    }

    /// The imports that `path` passes through from module `from`, then the item at which it ends.
    /// Each `cfg` of a name gives one.
    fn follow(&self, from: &[String], path: &[String]) -> Vec<Id> {
        let Some((first, rest)) = path.split_first() else { return Vec::new() };
        match first.as_str() {
            "crate" => return self.follow(&[], rest.get(1..).unwrap_or_default()),
            "super" => return self.follow(&from[..from.len().saturating_sub(1)], rest),
            "self" => return self.follow(from, rest),
            _ => {}
        }
        let mut found = Vec::new();
        if let Some(module) = self.modules.iter().position(|module| module.path == from) {
            for (index, piece) in self.modules[module].pieces.iter().enumerate() {
                match &piece.kind {
                    _ if piece.name != *first => {}
                    Kind::Named | Kind::Trait => found.push((module, index)),
                    // `pub use name;` exports a macro, and would lead back to itself.
                    Kind::Imported(target) if target.first() == Some(first) => found.push((module, index)),
                    Kind::Imported(target) => {
                        found.push((module, index));
                        found.extend(self.follow(from, &[target, rest].concat()));
                    }
                    _ => {}
                }
            }
        }
        if !rest.is_empty() {
            let child = [from, std::slice::from_ref(first)].concat();
            if self.modules.iter().any(|module| module.path.starts_with(&child)) {
                found.extend(self.follow(&child, rest));
            }
        }
        found
    }

    /// The item that `path` names, unless it is from `std` or made by a macro.
    fn definition(&self, module: usize, path: &[String]) -> Option<Id> {
        let found = self.follow(&self.modules[module].path, path);
        found.into_iter().rfind(|&id| !matches!(self.piece(id).kind, Kind::Imported(_)))
    }

    /// Whether used code needs a piece to which no path leads.
    fn is_implied(&self, id: Id) -> bool {
        let (module, piece) = (id.0, self.piece(id));
        let module_is_used = !self.words[module].is_empty();
        match &piece.kind {
            Kind::Named | Kind::Trait | Kind::ForTheLab => false,
            Kind::Opaque => module_is_used,
            Kind::Impl { of_trait, for_type } => {
                let ours =
                    || of_trait.iter().chain(for_type).filter_map(|path| self.definition(module, path));
                (module_is_used || ours().next().is_some()) && ours().all(|item| self.used.contains(&item))
            }
            Kind::Member { owner } => {
                let owner = (module, *owner);
                self.used.contains(&owner)
                    && (self.words.iter().any(|words| words.contains(&*piece.name))
                        || self.implements_a_std_trait(owner))
            }
            Kind::Imported(path) => module_is_used && self.may_give_methods(module, &piece.name, path),
        }
    }

    fn implements_a_std_trait(&self, id: Id) -> bool {
        matches!(&self.piece(id).kind, Kind::Impl { of_trait: Some(path), .. } if self.definition(id.0, path).is_none())
    }

    /// A trait must be in scope for its methods, even where nothing names it.
    fn may_give_methods(&self, module: usize, name: &str, path: &[String]) -> bool {
        let Some((home, item)) = self.definition(module, path) else {
            // What the file imports and never names can have no other use.
            let mut mentions = self.modules[module].pieces.iter().flat_map(|piece| &piece.mentions);
            return name == "_" || mentions.all(|path| path[0] != name);
        };
        self.modules[home].pieces.iter().any(|member| {
            matches!(member.kind, Kind::Member { owner } if owner == item)
                && self.words[module].contains(&*member.name)
        })
    }
}
