//! Each folder of `src/` uses only those below it, so that no module is in a cycle.

use crate::support::in_project;

const LAYERS: [&str; 10] =
    ["cli", "tools", "report", "engine", "analysis", "contender", "problem", "sys", "model", "variants"];

#[test]
fn each_layer_uses_only_those_below_it() {
    for (place, layer) in LAYERS.iter().enumerate() {
        let folder =
            in_project(&if *layer == "variants" { "variants".to_owned() } else { format!("src/{layer}") });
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
                        LAYERS[place..].iter().any(|layer| used.starts_with(layer)),
                        "{}: {line}",
                        path.display()
                    );
                }
                assert!(*layer == "cli" || !line.contains("clap::"), "{}: {line}", path.display());
            }
        }
    }
}
