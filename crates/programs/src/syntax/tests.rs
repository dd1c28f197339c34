use super::*;

#[test]
fn every_capture_of_every_query_means_something() {
    for grammar in LANGUAGES.iter().filter_map(|language| language.grammar.as_ref()) {
        for &name in Query::new(&(grammar.parser)(), grammar.query).unwrap().capture_names() {
            let is_kind = Kind::deserialize(StrDeserializer::<Error>::new(name)).is_ok();
            assert!(is_kind || name.starts_with('_') || ["name", "value"].contains(&name), "{name}");
        }
    }
}

#[test]
fn only_real_code_names_a_java_file() {
    for (text, name) in [
        ("/*\npublic class Old {}\n*/\nimport java.util.*; public final class Main {}", Some("Main")),
        ("class A {\npublic static class B {}\n}\n  @Deprecated public\nclass C {}", Some("C")),
        ("class A { String s = \"\"\"\npublic class B {}\"\"\"; }", None),
        ("public record Point(int x) {}", Some("Point")),
        ("public interface Été {}", Some("Été")),
    ] {
        assert_eq!(public_java_type(text.as_bytes()).as_deref(), name, "{text}");
    }
}
