//! Functions' names, as short as a person would write them.

pub fn readable(symbol: &str) -> String {
    if let Ok(name) = rustc_demangle::try_demangle(symbol) {
        return without_trait(&without_arguments(&format!("{name:#}")));
    }
    // What follows marks a compiler's copy (`.isra.0`, `.cold`) or a library's version (`@@GLIBC`).
    let symbol = symbol.split(['.', '@']).next().unwrap_or(symbol);
    if let Some(name) =
        cpp_demangle::Symbol::new(symbol).ok().filter(|_| symbol.starts_with("_Z")).and_then(|parsed| {
            parsed
                .demangle_with_options(&cpp_demangle::DemangleOptions::new().no_params().no_return_type())
                .ok()
        })
    {
        return without_arguments(&name).replace("__cxx11::", "");
    }
    without_arguments(symbol)
}

/// Rust's line tables give an inlined function no path, so its file's module stands in for one.
pub fn in_module(name: &str, path: &str) -> String {
    let file = path.strip_suffix("/mod.rs").or(path.strip_suffix(".rs")).filter(|_| !name.contains("::"));
    file.and_then(|file| file.rsplit('/').next())
        .map_or(name.to_owned(), |module| format!("{module}::{name}"))
}

/// `Type::method` for `<Type as Trait>::method`.
fn without_trait(name: &str) -> String {
    let parts = name.strip_prefix('<').and_then(|rest| rest.split_once(">::"));
    let Some((owner, method)) = parts else { return name.to_owned() };
    format!("{}::{method}", owner.split(" as ").next().unwrap_or(owner))
}

/// Drops `<...>` after a name. It keeps C++'s `operator<<` and Rust's `<Type as Trait>::method`.
fn without_arguments(name: &str) -> String {
    let mut kept = String::new();
    let (mut depth, mut previous) = (0, ' ');
    for character in name.chars() {
        let is_operator = kept.trim_end_matches('<').ends_with("operator") && previous != ' ';
        match character {
            '<' if depth > 0 || !(is_operator || kept.is_empty() || kept.ends_with(['<', '&'])) => depth += 1,
            '<' if previous == ' ' && !kept.is_empty() => depth += 1,
            '>' if depth > 0 && previous != '-' => depth -= 1,
            _ if depth == 0 => kept.push(character),
            _ => {}
        }
        previous = character;
    }
    kept.replace("::::", "::").trim_end_matches([' ', ':']).to_owned()
}

#[cfg(test)]
mod tests {
    use super::readable;

    #[test]
    fn names_lose_their_arguments_and_keep_their_operators() {
        for (symbol, name) in [
            ("_ZNSt6vectorIiSaIiEE9push_backERKi", "std::vector::push_back"),
            ("_Z3dfsii.isra.0", "dfs"),
            ("_ZNSolsEi", "std::ostream::operator<<"),
            ("_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc", "std::operator<<"),
            ("_ZNSirsERi", "std::basic_istream::operator>>"),
            ("_ZN4main5solve17h0123456789abcdefE", "main::solve"),
            ("_ZN42_$LT$Vec$LT$T$GT$$u20$as$u20$ops..Drop$GT$4drop17h0123456789abcdefE", "Vec::drop"),
            ("sort_by<u32, fn(u32) -> bool>", "sort_by"),
            ("f", "f"),
        ] {
            assert_eq!(readable(symbol), name);
        }
    }
}
