use super::*;

fn source(name: &str, text: &[u8]) -> Source {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    Source::open(folder.path().join(name).to_str().unwrap()).unwrap().unwrap()
}

/// The text with B set to `value`, or None if it does not use B.
fn set(name: &str, text: &str, value: &str) -> Result<Option<String>> {
    let source = source(name, text.as_bytes());
    let edited =
        Constant::find_and_say(&source, "B", &mut drop)?.map(|constant| source.edited(constant.set(value)));
    Ok(edited.map(|text| String::from_utf8(text).unwrap()))
}

/// In each text, `@` marks the places of B's value.
fn assert_found(name: &str, old: &str, texts: &[&str]) {
    for text in texts {
        assert_eq!(set(name, &text.replace('@', old), "77").unwrap(), Some(text.replace('@', "77")));
    }
}

#[test]
fn every_form_of_a_c_constant_is_set_and_nothing_else() {
    let texts = [
        "#define B @ // B\nint a[B];",
        "  #  define B \\\n @\r\nint a[B];",
        "#ifdef LOCAL\n#define B @\n#else\n#define B @\n#endif\nint a[B];",
        "#ifndef B\n#define B @\n#endif\nint a[B];",
        "const int N = f(1, 2), B = @, C = B == 2;",
        "static constexpr std::size_t A{1}, B{@}; int a[B];",
        "int const B(@); int a[B];",
        "constexpr const int B = @; int a[B];",
        "int f(const int n) { const auto B = @; return n / B; }",
        "struct S { int B; int f() const { return B; } void g() { B = 1; } }; const int B = @;",
        "// const int B = 1;\n/* #define B 2 */ int n = 1'000; char q = '\"'; const int B = @; int a[B];",
        "auto s = R\"x(\")\n#define B 1\n)x\", t = \"const int B = 1;\"; const int B = @; int a[B];",
        "const int B = @; void f() { int B; if constexpr (true) B = 1; }",
        "#define B @ /* a */ // b\n#define HALF (B / 2)\nint a[HALF];",
        "#define LOCAL \nconst int B = @; ///\n#define C 1 ///\nint a[B];",
        "#define B @\n#ifdef LOCAL\n#undef B\n#define B @\n#endif\nint a[B];",
        "#ifdef LOCAL\n#define B @\n#else\nconst int B = @;\n#endif\nint a[B];",
        "// a\r#define B @\rint a[B];",
        "enum { A, B = @ }; int a[B];",
        "namespace { const int B = @; } int a[B];",
        "template <class T> struct S { static constexpr int A = 1, B = @, C = 2; T a[B]; };",
        "#define rep(i, n) for (int i = 0; i < n; i++)\n#define int long long\n\
         signed main() { rep(i, 3) f(i); rep(i, 3) { const int B = @; rep(j, B) g(j); } }",
        "int main() {\n#ifdef X\nif (x) {\n#else\nif (y) {\n#endif\nconst int B = @; f(B); } }",
    ];
    assert_found("a.cpp", "1 << (2 + 3)", &texts);
}

#[test]
fn every_form_of_a_rust_constant_is_set_and_nothing_else() {
    let texts = [
        "/// é; const B: u8 = 1;\npub const B: usize = @; fn f<'a>(_: &'a [u8; B]) {}",
        "fn main() { /* /* */ const B: u8 = 1; */ const B: u8 = @; println!(\"{B}\"); }",
        "struct S<const B: usize = 1>; static B: usize = @;",
    ];
    assert_found("a.rs", "[1; 2].len()", &texts);
}

#[test]
fn a_variable_that_is_set_once_is_a_parameter() {
    let texts = [
        "int main() { int n = 9, B = @; return n / B >> B; }",
        "int n, B; bool before(int l) { return l / B; } int main() { cin >> n; B = @; }",
        "struct Blocks { int B; Blocks(int n) { B = @; } int of(int i) { return i / B; } };",
    ];
    assert_found("a.cpp", "max(1, (int)sqrt(n))", &texts);
    assert_found("a.rs", "n.isqrt()", &["fn main() { let B = @; f(B) }"]);
}

#[test]
fn a_namesake_in_another_scope_is_spared() {
    let texts = [
        "const int B = @; struct Hash { static const int B = 131; }; int a[Hash::B + B];",
        "namespace hash { const int B = 131; } const int B = @; int f() { const int B = 2; return ::B; } int a[B];",
        "enum class Side { A = 0, B = 1 }; const int B = @; int a[B];",
        "const int B = @; int f(const int B = 3) { return B; } template <int B = 4> int g(); int a[B];",
    ];
    assert_found("a.cpp", "256", &texts);
    assert_found(
        "a.c",
        "256",
        &["const int B = @; int f() { const int B = 2; return B; } int g() { return B; }"],
    );
    let rust =
        "const B: u8 = @; impl Hash { const B: u8 = 1; } mod m { const B: u8 = 2; } fn f() -> u8 { B }";
    assert_found("a.rs", "256", &[rust]);
}

#[test]
fn a_full_name_chooses_among_namesakes() {
    for (file, text) in [
        ("a.cpp", "const int B = 1; namespace n { class Hash { static const int B = @; int a[B]; }; }"),
        ("a.cpp", "struct S { static const int B = 1; }; int Hash() { const int B = @; return B; }"),
        ("a.rs", "const B: u8 = 1; impl<T> Hash<T> { const B: u8 = @; fn f() -> u8 { Self::B } }"),
    ] {
        let source = source(file, text.replace('@', "2").as_bytes());
        let mut said = String::new();
        let edits =
            Constant::find_and_say(&source, "Hash::B", &mut |line| said = line).unwrap().unwrap().set("77");
        assert!(said.contains("Hash::B on line 1, and not "), "{said}");
        assert_eq!(source.edited(edits), text.replace('@', "77").as_bytes());
        assert!(Constant::find(&source, "Other::B").unwrap().is_none());
    }
}

#[test]
fn a_name_that_may_mean_several_constants_is_refused_with_their_lines() {
    for (text, cause) in [
        (
            "int f() { const int B = 1; return B; }\nint g() { const int B = 2; return B; }",
            "f::B on line 1 and g::B on line 2",
        ),
        ("#define B 1\nint a[B];\n#undef B\n#define B 2\nint b[B];", "B on line 1 and B on line 4"),
        (
            "const int B = 1;\nstruct H { static const int B = 2; int a[B]; }; int b[H::B];",
            "never uses B on line 1",
        ),
    ] {
        let error = set("a.cpp", text, "2").unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_name_with_no_definition_gets_one_and_a_sum_gets_brackets() {
    assert_eq!(set("a.c", "int a[B];\r\n", "1<<4").unwrap().unwrap(), "#define B (1<<4)\r\nint a[B];\r\n");
    assert_eq!(set("a.c", "#define B\nB a;", "long long").unwrap().unwrap(), "#define B long long\nB a;");
}

#[test]
fn a_name_whose_value_cannot_matter_is_refused() {
    for text in ["int BB; // B", "const int B = 1;", "#define B 1\nchar *s = \"B\";", "#define C 1 // B\n"] {
        assert_eq!(set("a.cpp", text, "2").unwrap(), None, "{text}");
    }
    for (name, text, cause) in [
        ("a.cpp", "int B = 1; int f() { B = 2; return B; }", "set just once"),
        ("a.cpp", "int B = 1; int f() { return B++; }", "set just once"),
        ("a.cpp", "int B = 1; int f() { while (B * B < n) B *= 2; }", "set just once"),
        ("a.cpp", "int B = 1; int f() { std::cin >> n >> B; }", "set just once"),
        ("a.c", "int B = 1; int f() { scanf(\"%d\", &B); }", "set just once"),
        ("a.cpp", "int B = 1; int f(int B) { return B; }", "set just once"),
        ("a.cpp", "struct P { int B; }; int f(P p) { return p.B; }", "no constant"),
        ("a.rs", "fn main() { let mut B: u8 = 1; B += 1; f(B) }", "no constant"),
        ("a.cpp", "#if defined(B)\n#endif", "--flags -DB"),
    ] {
        assert!(set(name, text, "2").unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn bytes_that_are_not_utf8_stay_as_they_are() {
    let source = source("a.cpp", b"\xef\xbb\xbfconst int B = 1; // \xe1\xeb\xee\xea\nint a[B];");
    let edits = Constant::find(&source, "B").unwrap().unwrap().set("2");
    assert_eq!(source.edited(edits), b"const int B = 2; // \xe1\xeb\xee\xea\nint a[B];");
}
