//! Each folder of `src/` uses only those below it, so that no module is in a cycle.

use crate::support::in_project;

/// Folders on one line do not use each other.
const LAYERS: [&[&str]; 10] = [
    &["cli"],
    &["lab", "programs"],
    &["search", "profile"],
    &["format"],
    &["report"],
    &["engine"],
    &["stats"],
    &["os"],
    &["record"],
    &["variants", "VARIANT_SOURCES"],
];

fn folders() -> impl Iterator<Item = (usize, &'static str)> {
    let all = LAYERS.iter().enumerate().flat_map(|(place, line)| line.iter().map(move |name| (place, *name)));
    all.filter(|(_, name)| name.starts_with(char::is_lowercase))
}

#[test]
fn the_architecture_page_has_every_folder_in_this_order() {
    let page = std::fs::read_to_string(in_project("docs/architecture.md")).unwrap();
    let listed = Vec::from_iter(page.split("| `src/").skip(1).map(|rest| rest.split('/').next().unwrap()));
    assert_eq!(listed, Vec::from_iter(folders().map(|folder| folder.1).filter(|name| *name != "variants")));
    let present = in_project("src").read_dir().unwrap().flatten().filter(|entry| entry.path().is_dir());
    assert_eq!(present.count(), listed.len());
}

#[test]
fn each_folder_uses_only_those_below_it() {
    for (place, layer) in folders() {
        let allowed = [&[layer], &LAYERS[place + 1..].concat()[..]].concat();
        let folder =
            in_project(&if layer == "variants" { "variants".to_owned() } else { format!("src/{layer}") });
        let files = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
        let sources: Vec<_> = files
            .filter(|path| path.extension().is_some_and(|end| end == "rs") && !path.ends_with("tests.rs"))
            .collect();
        assert!(!sources.is_empty());
        for path in sources {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text
                .lines()
                .take_while(|line| *line != "mod tests {")
                .filter(|line| !line.trim_start().starts_with("//"));
            for line in code {
                // A macro's `$crate` is used in the user's crate, and a quoted path is only text.
                let unquoted: String = line.split('"').step_by(2).collect();
                for used in unquoted.replace("$crate", "").split("crate::").skip(1) {
                    assert!(
                        allowed.iter().any(|layer| used.starts_with(layer)),
                        "{}: {line}",
                        path.display()
                    );
                }
                assert!(layer == "cli" || !line.contains("clap::"), "{}: {line}", path.display());
            }
        }
    }
}
