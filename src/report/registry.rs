//! A lab's problems, variants and generators.

use super::document::{Block, Table};
use crate::model::units::grouped;
use crate::problem::{AnyProblem, Lab};
use serde_json::{Value, json};

pub fn json(lab: &Lab) -> Value {
    json!({ "problems": lab.problems.iter().map(as_json).collect::<Vec<_>>() })
}

pub fn blocks(lab: &Lab) -> Vec<Block> {
    lab.problems.iter().flat_map(as_blocks).collect()
}

fn as_json(problem: &AnyProblem) -> Value {
    let variants = problem.variants.iter().map(|variant| {
        let about = variant.about;
        let (parent, change) = about.parent.unzip();
        json!({
            "name": about.name, "max_n": problem.max_n(variant), "idea": about.idea,
            "complexity": about.complexity.text, "parent": parent, "change": change,
        })
    });
    let generators = problem
        .generators
        .iter()
        .map(|generator| json!({ "name": generator.name, "description": generator.description }));
    json!({
        "name": problem.spec.name, "title": problem.spec.title,
        "variants": variants.collect::<Vec<_>>(), "generators": generators.collect::<Vec<_>>(),
    })
}

fn as_blocks(problem: &AnyProblem) -> [Block; 3] {
    let mut variants =
        Table::new().texts(["Variant", "Complexity"]).figures(["Largest n"]).texts(["Parent", "Idea"]);
    for variant in &problem.variants {
        let (about, max_n) = (variant.about, grouped(problem.max_n(variant) as u64));
        variants.push(
            [
                about.name,
                about.complexity.text,
                &max_n,
                about.parent.map_or("", |(parent, _)| parent),
                about.idea,
            ]
            .map(str::to_owned),
        );
    }
    let mut generators = Table::new().texts(["Generator", "Aims at"]);
    problem
        .generators
        .iter()
        .for_each(|generator| generators.push([generator.name, generator.description].map(str::to_owned)));
    [
        Block::heading(2, format!("{}: {}", problem.spec.name, problem.spec.title)),
        variants.into_block(),
        generators.into_block(),
    ]
}
