//! Keeps `variants/README.md` true.

use crate::About;

const README: &str = include_str!("../../../../variants/README.md");

struct Family(Vec<About>);

impl Family {
    /// An only child stands below its parent, so that a long line of descent stays narrow.
    fn draw(&self, about: &About, mark: &str, indent: &str, tree: &mut String) {
        let change = about.parent.map_or(about.idea, |(_, change)| change);
        *tree += &format!("{:28}{change}\n", format!("{mark}{}", about.name));
        let children: Vec<_> =
            self.0.iter().filter(|child| child.parent.is_some_and(|(name, _)| name == about.name)).collect();
        for (index, child) in children.iter().enumerate() {
            let (mark, below) = match children.len() {
                1 => ("", ""),
                count if index + 1 < count => ("├ ", "│ "),
                _ => ("└ ", "  "),
            };
            self.draw(child, &format!("{indent}{mark}"), &format!("{indent}{below}"), tree);
        }
    }
}

#[test]
fn the_readme_draws_each_family_tree() {
    let trees = Vec::from_iter(crate::Lab::built_in().problems.iter().map(|problem| {
        let family = Family(problem.variants.iter().map(|variant| variant.about).collect());
        let mut tree = String::new();
        for root in family.0.iter().filter(|about| about.parent.is_none()) {
            family.draw(root, "", "", &mut tree);
        }
        assert_eq!(tree.lines().count(), family.0.len(), "a parent is missing from:\n{tree}");
        format!("```text\n{tree}```\n")
    }));
    assert!(
        trees.iter().all(|tree| README.contains(tree)),
        "variants/README.md should have:\n{}",
        trees.concat()
    );
}

#[test]
fn the_readme_lists_every_part() {
    let root = std::path::Path::new(constlab_variants::FOLDER);
    let mut files = Vec::new();
    for folder in ["common", "split/parts", "token/parts"] {
        let names = std::fs::read_dir(root.join(folder)).unwrap().map(|entry| entry.unwrap().file_name());
        let parts = names.filter(|name| name != "mod.rs" && name != "tests.rs");
        files.extend(parts.map(|name| format!("{folder}/{}", name.to_string_lossy())));
    }
    let targets = README.split("](").skip(1).filter_map(|link| link.split(')').next());
    let mut listed: Vec<_> = targets.filter(|target| target.ends_with(".rs")).collect();
    files.sort();
    listed.sort();
    assert_eq!(listed, files);
}
