//! What may run during a piece of code, and what that may change.

use super::{Access, Doubt, Node, Type, among};

/// The library calls a program's functions of these names, though no code there names them.
pub const CALLED_UNSEEN: &str = "begin end swap get push_back insert < > == != () =";

/// Some code, with all the functions that it may call.
pub struct Region<'a>(Vec<Node<'a>>);

impl<'a> Region<'a> {
    /// `parts` is not empty.
    pub fn of(mut parts: Vec<Node<'a>>) -> Self {
        let (code, mut done) = (parts[0].code, 0);
        let mut functions: Vec<_> = code.all("function_definition").map(|one| (one, trigger(one))).collect();
        parts.extend(
            code.all("field_declaration optional_parameter_declaration")
                .filter_map(|one| one.field("default_value")),
        );
        while let Some(part) = parts.get(done).copied() {
            let is_called = |(_, trigger): &mut (_, Option<&str>)| {
                trigger.is_none_or(|word| part.tokens().any(|token| called_by(token) == word))
            };
            parts.extend(functions.extract_if(.., is_called).map(|(function, _)| function));
            done += 1;
        }
        Self(parts)
    }

    /// Of all its parts.
    pub fn tokens(&self) -> impl Iterator<Item = Node<'a>> {
        self.0.iter().flat_map(|part| part.tokens())
    }

    /// Whether it changes nothing but its own variables, and numbers that are in no container.
    pub fn changes_no_container(&self) -> bool {
        self.0.iter().all(|&part| part.tokens().all(|token| changes_no_container(token, part)))
    }

    /// Shows that it does not change `value`, which is a variable or a part of one.
    pub fn ensure_it_keeps(&self, value: Node<'a>) -> Result<(), Doubt> {
        let mut root = value;
        while let Some(whole) =
            root.field("argument").filter(|_| root.is("subscript_expression") || root.operator() == ".")
        {
            root = whole;
        }
        let is_whole = |name: &Node<'_>| {
            let is_pointer =
                name.inside("parameter_list").is_some() && matches!(name.declared_type(), Type::Array(_));
            !name.is_reference() && !is_pointer && !name.scope().is("field_declaration_list")
        };
        let name = root
            .resolve()
            .filter(is_whole)
            .ok_or(value.doubt("{} may be part of something that changes meanwhile"))?;
        // Any lambda, and any function that is passed on, may be called through a variable.
        let code = value.code;
        let passed = code.all("identifier").filter(|word| {
            word.declarer().is_none()
                && word.call().is_none()
                && word.declarations().any(|name| name.function().is_some())
        });
        let wider =
            Self::of(self.0.iter().copied().chain(code.all("lambda_expression")).chain(passed).collect());
        let is_inside = |node| wider.0.iter().any(|part| part.contains(node));
        match name
            .accesses()?
            .into_iter()
            .find(|&(node, access)| access == Access::Escape || access == Access::Write && is_inside(node))
        {
            Some((node, _)) => Err(node.doubt("the original may change meanwhile, through {}")),
            None => Ok(()),
        }
    }
}

/// The function or operator that a token may call.
fn called_by(token: Node<'_>) -> &str {
    match token.text() {
        "ostream_iterator" => "<<",
        "istream_iterator" => ">>",
        word => word,
    }
}

/// Of a token in one part of a region. Only what that part itself declares is made anew when it runs: a
/// recursive function's variables are its own where it is called, and not in the loop that calls it.
fn changes_no_container(word: Node<'_>, part: Node<'_>) -> bool {
    if word.is("this") {
        return false;
    } else if !word.is("identifier type_identifier") || word.declarer().is_some() {
        return true;
    }
    let Some(name) = word.resolve() else {
        return word.is_library() || !word.declarations().any(Node::names_a_variable);
    };
    let of = name.declared_type();
    let is_new = name.is_local() && part.contains(name) && !name.has_specifier("static thread_local");
    let is_apart = is_new && of.is_plain() && !matches!(of, Type::Array(_))
        || of.is_number() && !name.scope().is("field_declaration_list");
    !name.names_a_variable()
        || is_apart && !name.is_reference()
        || word.accesses_from(of).iter().all(|(_, access)| *access == Access::Read)
}

/// The token without which a function is not called. None for one that needs none, like a constructor.
fn trigger(function: Node<'_>) -> Option<&str> {
    let declarator =
        function.field("declarator")?.descendants().find(|node| node.is("function_declarator"))?;
    let name = declarator.field("declarator")?.last_name();
    let word = if name.is("operator_name") { name.tokens().nth(1)? } else { name }.text();
    let is_unseen = among(word, CALLED_UNSEEN) || name.is("operator_name") && !among(word, "<< >>");
    (function.field("type").is_some() && !is_unseen).then_some(word)
}
