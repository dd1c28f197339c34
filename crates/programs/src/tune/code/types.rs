//! As much of a type as the edits need.

use super::{Node, among};
use itertools::Itertools;

/// Their copies hold the same, in the same order, and copying them does nothing else.
const CONTAINERS: &str = "vector string deque list array map set multimap multiset";
const NUMBERS: &str = "__int128 __int128_t __uint128_t int_fast32_t int_fast64_t uint_fast32_t uint_fast64_t";
/// A struct with any of these may be more than its fields.
const ACTIVE: &str = "this mutable static virtual ~ volatile";
/// Aliases and structs can refer to themselves.
const DEEPEST: usize = 12;

/// A type, with its aliases seen through.
#[derive(Clone, PartialEq)]
pub enum Type {
    /// Such as `long long`.
    Number(String),
    /// A built-in one.
    Array(Box<Type>),
    /// Any that the program does not declare, with its template arguments.
    Library(String, Vec<Type>),
    /// A struct that is only its fields.
    Record(Vec<(String, Type)>),
    /// An iterator or a pointer into a variable.
    Iterator(Box<Type>),
    /// `auto`, or a template's parameter.
    Deduced,
    /// Anything else.
    Unknown,
}

impl Type {
    /// Whether it is the library's type of any of these names.
    pub fn is(&self, names: &str) -> bool {
        matches!(self, Self::Library(name, _) if among(name, names))
    }

    /// Whether it is a number.
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Number(_))
    }

    /// Whether it is a whole number.
    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Number(name) if !name.contains("double") && name != "float")
    }

    fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Array(element) => vec![element],
            Self::Library(_, arguments) => arguments.iter().collect(),
            Self::Record(fields) => fields.iter().map(|(_, field)| field).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it is a value that refers to nothing, and runs none of the program's code when copied.
    pub fn is_plain(&self) -> bool {
        let is_known = matches!(self, Self::Number(_) | Self::Array(_) | Self::Record(_));
        (is_known || self.is(CONTAINERS) || self.is("pair")) && self.parts().into_iter().all(Self::is_plain)
    }

    /// Whether a copy allocates.
    pub fn holds_a_container(&self) -> bool {
        self.is(CONTAINERS) || self.parts().into_iter().any(Self::holds_a_container)
    }

    /// Whether it is a `vector<bool>`, or has one in it.
    pub fn holds_bits(&self) -> bool {
        self.is("vector") && self.element().is_bool() || self.parts().into_iter().any(Self::holds_bits)
    }

    /// One that comes from a `vector<bool>` still refers to it, even as a copy.
    pub fn is_bool(&self) -> bool {
        matches!(self, Self::Number(name) if name == "bool")
    }

    /// What is left when all arrays and vectors are taken off.
    pub fn cell(&self) -> Self {
        let is_table = matches!(self, Self::Array(_)) || self.is("vector array");
        if is_table { self.element().cell() } else { self.clone() }
    }

    /// What a loop over it yields.
    pub fn element(&self) -> Self {
        match self {
            Self::Array(element) | Self::Iterator(element) => (**element).clone(),
            _ if self.is("string") => Self::Number("char".to_owned()),
            Self::Library(_, arguments) if self.is("map multimap") => {
                Self::Library("pair".to_owned(), arguments.clone())
            }
            Self::Library(_, arguments) if self.is(CONTAINERS) => {
                arguments.first().cloned().unwrap_or(Self::Unknown)
            }
            _ => Self::Unknown,
        }
    }

    /// What a subscript yields.
    pub fn indexed(&self) -> Self {
        if self.is("map") { self.element().member("second") } else { self.element() }
    }

    /// Gives a bare `vector` its element, if the arguments are a length and a row.
    fn deduced_from(self, arguments: Option<Node<'_>>) -> Self {
        if self != Self::Library("vector".to_owned(), Vec::new()) {
            return self;
        }
        let list = arguments.filter(|list| list.is("argument_list"));
        match list.and_then(|list| list.children().collect_tuple()) {
            Some((_, row)) => Self::Library("vector".to_owned(), vec![row.made_type()]),
            None => Self::Unknown,
        }
    }

    /// Of a pair or a record.
    pub fn members(&self) -> Vec<(String, Self)> {
        match self {
            Self::Record(fields) => fields.clone(),
            Self::Library(_, both) if self.is("pair") => {
                ["first", "second"].map(str::to_owned).into_iter().zip(both.clone()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Of a pair or a record.
    pub fn member(&self, name: &str) -> Self {
        self.members().into_iter().find(|(field, _)| field == name).map_or(Self::Unknown, |(_, found)| found)
    }
}

impl Node<'_> {
    /// Of the syntax of a type.
    pub fn as_type(self) -> Type {
        self.type_within(DEEPEST)
    }

    /// Of a declared name. A reference has the type that it refers to, and `auto` stays `Deduced`.
    pub fn written_type(self) -> Type {
        self.declared_within(DEEPEST).deduced_from(self.initializer())
    }

    /// Of a call such as `vector<int>(n)`.
    fn made_type(self) -> Type {
        let named = self.field("function").map(Self::as_type).filter(|named| named.is("vector"));
        named.map_or(Type::Unknown, |named| named.deduced_from(self.field("arguments")))
    }

    /// Of a declared name, with `auto` worked out where that is easy.
    pub fn declared_type(self) -> Type {
        let range = self.declarer().filter(|by| by.is("for_range_loop")).and_then(|by| by.field("right"));
        let whole = match (self.written_type(), range, self.initializer()) {
            // A template's parameter may be anything, even a reference.
            (written, ..) if !self.has_specifier("auto") => return written,
            (Type::Deduced, Some(range), _) => range.value_type().element(),
            (Type::Deduced, _, Some(value)) => value.value_type(),
            (written, ..) => return written,
        };
        if whole.is_bool() { Type::Unknown } else { self.share_of(whole) }
    }

    /// Of a declared name: its part of what a structured binding takes apart, or else the whole.
    pub(super) fn share_of(self, whole: Type) -> Type {
        if !self.parent().is("structured_binding_declarator") {
            return whole;
        }
        let mut bound = self.parent().children().zip(whole.members());
        bound.find(|(name, _)| *name == self).map_or(Type::Unknown, |(_, (_, member))| member)
    }

    /// Of an expression. Arithmetic has the type of its left operand.
    pub fn value_type(self) -> Type {
        let of = |role| self.field(role).map_or(Type::Unknown, Self::value_type);
        match self.kind() {
            "number_literal" if self.text().contains(['.', 'e', 'E']) => Type::Number("double".to_owned()),
            "number_literal" => Type::Number("int".to_owned()),
            "identifier" => {
                let is_earlier = |name: &Self| {
                    name.index < self.index && !name.initializer().is_some_and(|value| value.contains(self))
                };
                self.resolve()
                    .filter(|name| name.names_a_variable() && is_earlier(name))
                    .map_or(Type::Unknown, Self::declared_type)
            }
            "parenthesized_expression" => self.children().next().map_or(Type::Unknown, Self::value_type),
            "subscript_expression" => of("argument").indexed(),
            "field_expression" if self.operator() == "." => of("argument").member(self.last_name().text()),
            "binary_expression" if of("right").is_number() => {
                Some(of("left")).filter(Type::is_number).unwrap_or(Type::Unknown)
            }
            "cast_expression" => self.field("type").map_or(Type::Unknown, Self::as_type),
            _ => Type::Unknown,
        }
    }

    fn declared_within(self, depth: usize) -> Type {
        let Some(declarer) = self.declarer() else { return Type::Unknown };
        let mut found = declarer.field("type").map_or(Type::Unknown, |written| written.type_within(depth));
        let mut node = self.parent();
        while node != declarer {
            found = match node.kind() {
                "array_declarator" => Type::Array(Box::new(found)),
                "reference_declarator" if self.names_a_variable() => found,
                "init_declarator" | "structured_binding_declarator" => found,
                _ => return Type::Unknown,
            };
            node = node.parent();
        }
        if self.has_specifier("volatile") { Type::Unknown } else { found }
    }

    fn type_within(self, depth: usize) -> Type {
        let Some(depth) = depth.checked_sub(1) else { return Type::Unknown };
        let of = |role| self.field(role).map_or(Type::Unknown, |part| part.type_within(depth));
        match self.kind() {
            "primitive_type" | "sized_type_specifier" => {
                Type::Number(self.tokens().map(Self::text).join(" "))
            }
            "type_identifier" if among(self.text(), NUMBERS) => Type::Number(self.text().to_owned()),
            "placeholder_type_specifier" if self.text() == "auto" => Type::Deduced,
            "type_descriptor" if self.field("declarator").is_none() => of("type"),
            "qualified_identifier" if self.field("scope").is_some_and(|scope| scope.text() == "std") => {
                of("name")
            }
            "template_type" | "template_function" if self.last_name().is_library() => {
                // The length of an `array` is no type.
                let count = if self.last_name().text() == "array" { 1 } else { usize::MAX };
                let arguments = self.arguments().into_iter().take(count).map(|one| one.type_within(depth));
                Type::Library(self.last_name().text().to_owned(), arguments.collect())
            }
            "type_identifier" | "identifier" if self.is_library() => {
                Type::Library(self.text().to_owned(), Vec::new())
            }
            "type_identifier" | "identifier" => {
                // A constructor has its struct's name too.
                let types = || self.declarations().filter(|name| name.names_a_type()).exactly_one().ok();
                let Some(name) = self.resolve().or_else(types).filter(|name| name.names_a_type()) else {
                    return Type::Unknown;
                };
                match name.parent().kind() {
                    "struct_specifier" => name.parent().type_within(depth),
                    "type_parameter_declaration" => Type::Deduced,
                    _ => name.declared_within(depth),
                }
            }
            "struct_specifier" => self.field("body").map_or_else(|| of("name"), |body| body.record(depth)),
            _ => Type::Unknown,
        }
    }

    /// Of a struct's body.
    fn record(self, depth: usize) -> Type {
        let own_name = self.parent().field("name").map(Self::text);
        let copies = |function: Self| {
            let name = function.field("declarator").and_then(|declarator| declarator.tokens().next());
            let mut parameters = function.parameters().flat_map(Self::tokens);
            name.map(Self::text) == own_name && parameters.any(|word| Some(word.text()) == own_name)
        };
        let is_odd = |member: Self| !member.is("field_declaration function_definition") || copies(member);
        if self.parent().children().any(|part| part.is("base_class_clause"))
            || self.children().any(is_odd)
            || self
                .descendants()
                .any(|node| among(node.text(), ACTIVE) || node.is("bitfield_clause union_specifier"))
        {
            return Type::Unknown;
        }
        let names = self
            .tokens()
            .filter(|name| name.is("field_identifier") && name.names_a_variable() && name.scope() == self);
        let field = |name: Self| {
            let is_odd = name.is_reference()
                || name
                    .declarer()
                    .and_then(|by| by.field("type"))
                    .is_some_and(|written| written.tokens().any(|word| Some(word.text()) == own_name));
            (name.text().to_owned(), if is_odd { Type::Unknown } else { name.declared_within(depth) })
        };
        Type::Record(names.map(field).collect())
    }
}
