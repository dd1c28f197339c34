//! A lab's problems, variants and generators.

use constlab_format::Format;
use constlab_lab::problem::AnyProblem;
use constlab_measure::record::units::grouped;
use constlab_report::document::{Block, Table};
use serde_json::{Value, json};

pub fn of_problems(problems: &[&AnyProblem]) -> (Value, Vec<Block>) {
    let each = || problems.iter().copied();
    (json!({ "problems": each().map(as_json).collect::<Vec<_>>() }), each().flat_map(as_blocks).collect())
}

pub fn of_format(name: &str, format: &Format) -> (Value, Vec<Block>) {
    let (mut generators, mut generator_table) = (Vec::new(), Table::new().texts(["Generator", "Makes"]));
    for recipe in format.generators() {
        generators.push(json!({ "name": recipe.name, "description": recipe.about }));
        generator_table.push([recipe.name.clone(), recipe.about.clone()]);
    }
    let (mut fields, mut field_table) =
        (Vec::new(), Table::new().texts(["Field", "Shapes, for FIELD=SHAPE"]));
    for (field, shapes) in format.shapes() {
        field_table.push([field.to_owned(), shapes.join(", ")]);
        fields.push(json!({ "name": field, "shapes": shapes }));
    }
    let problem =
        json!({ "name": name, "title": name, "variants": [], "generators": generators, "fields": fields });
    let blocks = vec![Block::heading(2, name), generator_table.into_block(), field_table.into_block()];
    (json!({ "problems": [problem] }), blocks)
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
