//! What `grid!` makes of a generic solver: a variant for each combination, with its idea and its parent.

use crate::problem::{Problem, Variant};
use constlab_variants::common::about::{About, Levels};

pub struct Family<P> {
    /// What each level is, in words.
    pub words: &'static [(&'static str, &'static str)],
    /// The combinations that go by another name.
    pub names: &'static [(&'static str, &'static str)],
    /// The parent of the first combination, and the change from it.
    pub origin: (&'static str, &'static str),
    pub variants: Vec<Variant<P>>,
}

impl<P: Problem> Family<P> {
    pub fn variant(mut self, combination: &'static str, mut variant: Variant<P>) -> Self {
        variant.0.about.name = look_up(self.names, combination);
        self.variants.push(variant);
        self
    }

    /// A combination's parent is the earliest one that differs in a single factor.
    pub fn levels(mut self, levels: Levels) -> Self {
        let said = |level: &'static str| look_up(self.words, level);
        let (last, earlier) = self.variants.split_last_mut().expect("`grid!` adds the variant first");
        let parent = earlier.iter().find_map(|other| {
            let mut changes = levels.iter().zip(other.0.about.levels).filter(|(new, old)| new != old);
            let (new, old) = changes.next().filter(|_| changes.next().is_none())?;
            Some((other.0.about.name, &*format!("{} for {}", said(new.1), said(old.1)).leak()))
        });
        let parts = Vec::from_iter(levels.iter().map(|level| said(level.1)));
        let idea = format!("{}, with {}", last.0.about.idea, parts.join(" and ")).leak();
        last.0.about = About { idea, levels, parent: parent.or(Some(self.origin)), ..last.0.about };
        self
    }

    /// The game's whole registry: the plainest of `others`, the family, and then the rest.
    pub fn among(self, mut others: Vec<Variant<P>>) -> Vec<Variant<P>> {
        others.splice(1..1, self.variants);
        others
    }
}

fn look_up(table: &[(&str, &'static str)], key: &'static str) -> &'static str {
    table.iter().find(|entry| entry.0 == key).map_or(key, |entry| entry.1)
}
