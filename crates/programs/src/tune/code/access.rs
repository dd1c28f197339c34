//! What a mention does to its variable, followed through elements, iterators, references and calls.
//!
//! Each harmless use is listed here. In any other, the variable escapes.

use super::names::FUNCTIONS;
use super::{Doubt, Node, Type, among};

/// Library functions and methods that only copy or read an argument that is no iterator.
const COPYING: &str = "abs llabs fabs min max gcd __gcd lcm __lg sqrt sqrtl pow log log2 ceil floor printf putchar \
    to_string stoi stoll make_pair make_tuple pair vector string assert static_cast __builtin_popcount \
    __builtin_popcountll __builtin_clz __builtin_clzll __builtin_ctz __builtin_ctzll push_back push_front \
    emplace_back push emplace insert erase resize assign reserve contains at substr";
/// Algorithms, by the number of arguments with which they only read. A further one is a callback.
const READING: [(usize, &str); 2] = [
    (2, "min_element max_element is_sorted distance"),
    (3, "lower_bound upper_bound binary_search find count accumulate"),
];
const YIELDING_ITERATORS: &str = "min_element max_element lower_bound upper_bound find unique";
const WRITING: &str = "sort stable_sort reverse fill iota unique next_permutation memset";
/// Library functions that may take a reference, and whose names programs use for their own too.
const TAKING: &str = "swap exchange move forward ref tie getline addressof advance begin end data get";
const CHANGING_METHODS: &str = "push_back pop_back push_front pop_front emplace_back emplace insert erase clear \
    resize assign reserve";
/// Where a value is only looked at.
const LOOKING: &str = "expression_statement condition_clause if_statement while_statement do_statement \
    for_statement switch_statement case_statement conditional_expression comma_expression sizeof_expression \
    array_declarator new_declarator";

/// What happens to a variable, or to a part of it.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// It could be `const` here.
    Read,
    /// It may change here.
    Write,
    /// From here on, it may change anywhere.
    Escape,
}

/// An expression that stands for a variable or a part of it, and what the code just around it does.
pub struct Step<'a> {
    pub node: Node<'a>,
    pub of: Type,
    pub access: Access,
}

/// Where a variable goes, short of the functions that it is passed to.
pub struct Trail<'a> {
    pub steps: Vec<Step<'a>>,
    /// The references and iterators that are declared for it.
    pub aliases: Vec<Node<'a>>,
}

impl<'a> Node<'a> {
    /// Of a declared variable.
    pub fn trail(self) -> Result<Trail<'a>, Doubt> {
        let waiting = self.uses()?.into_iter().map(|mention| (mention, self.declared_type())).collect();
        let mut walk = Walk { waiting, aliases: Vec::new(), enters_functions: false };
        let steps = walk.run();
        Ok(Trail { steps, aliases: walk.aliases.into_iter().map(|(name, _)| name).collect() })
    }

    /// Of a declared variable: all that the program does to it, and where.
    pub fn accesses(self) -> Result<Vec<(Self, Access)>, Doubt> {
        let declared = self.declared_type();
        Ok(self.uses()?.into_iter().flat_map(|mention| mention.accesses_from(declared.clone())).collect())
    }

    /// All that follows from one expression, which stands for a variable or a part of one.
    pub fn accesses_from(self, of: Type) -> Vec<(Self, Access)> {
        let mut walk = Walk { waiting: vec![(self, of)], aliases: Vec::new(), enters_functions: true };
        walk.run().into_iter().map(|step| (step.node, step.access)).collect()
    }

    /// Whether a constructor, a member, or this operator of the program's could take it by mutable reference.
    pub fn may_be_bound(self, of: &Type, operator: &str) -> bool {
        self.code.all("reference_declarator abstract_reference_declarator").any(|reference| {
            let holders = "parameter_declaration optional_parameter_declaration variadic_parameter_declaration \
                field_declaration type_descriptor declaration function_definition for_range_loop";
            let Some(holder) = reference.inside(holders) else { return true };
            let function = holder.parent().parent();
            let is_implicit = match (holder.parent().kind(), function.field("declarator").map(Self::last_name)) {
                ("parameter_list", Some(name)) if name.is("operator_name") => {
                    let symbol: String = name.tokens().skip(1).map(Self::text).collect();
                    symbol == operator || among(&symbol, "= [] () ,")
                }
                ("parameter_list", Some(name)) => name.declarations().any(Self::names_a_type),
                _ => holder.is("field_declaration type_descriptor"),
            };
            let fits = || match holder.field("type").map_or(Type::Unknown, Self::as_type) {
                Type::Deduced | Type::Unknown => true,
                Type::Library(name, _) => of.is(&name),
                taken => std::mem::discriminant(&taken) == std::mem::discriminant(of),
            };
            is_implicit && !holder.parts().any(|part| part.text() == "const") && fits()
        })
    }
}

struct Walk<'a> {
    /// Expressions that stand for the variable or a part of it, each with its type.
    waiting: Vec<(Node<'a>, Type)>,
    aliases: Vec<(Node<'a>, Type)>,
    enters_functions: bool,
}

impl<'a> Walk<'a> {
    fn run(&mut self) -> Vec<Step<'a>> {
        let mut steps = Vec::new();
        while let Some((node, of)) = self.waiting.pop() {
            let access = self.step(node, of.clone()).unwrap_or(Access::Escape);
            steps.push(Step { node, of, access });
        }
        steps
    }

    /// What the code just around `node` does with it. None is an escape.
    fn step(&mut self, node: Node<'a>, of: Type) -> Option<Access> {
        let (parent, is_iterator) = (node.parent(), matches!(of, Type::Iterator(_)));
        let changing = if is_iterator { Access::Read } else { Access::Write };
        match (parent.kind(), node.role(), &of) {
            (_, _, Type::Unknown | Type::Deduced) => None,
            ("parenthesized_expression", ..)
            | ("conditional_expression", "consequence" | "alternative", _)
            | ("comma_expression", "right", _) => self.go_on(parent, of, Access::Read),
            ("subscript_expression", "argument", _) => {
                self.go_on(parent, of.indexed(), if of.is("map") { Access::Write } else { Access::Read })
            }
            ("field_expression", ..) => {
                self.member(parent, if parent.operator() == "." { of } else { of.element() })
            }
            ("pointer_expression", ..) if parent.operator() == "*" => {
                self.go_on(parent, of.element(), Access::Read)
            }
            ("pointer_expression", _, Type::Number(name)) => {
                // With `%s`, it would write the elements that follow too.
                let callee = parent.parent().parent().field("function")?.last_name();
                let is_one = !name.contains("char") && !name.contains("int8");
                (callee.text() == "scanf" && callee.is_library() && is_one).then_some(Access::Write)
            }
            ("for_range_loop", "right", _) => self.bind(parent.field("declarator")?, node, of.element()),
            _ if parent.is(LOOKING) => Some(Access::Read),
            ("init_declarator", "value", _) => self.bind(parent.field("declarator")?, node, of),
            (_, _, Type::Array(element)) => self.step(node, Type::Iterator(element.clone())),
            ("argument_list", ..) => self.argument(node, of),
            _ if node.may_be_bound(&of, parent.operator()) && parent.operator() != ">>" => None,
            ("assignment_expression", "left", _) | ("update_expression", ..) => {
                self.go_on(parent, of, changing)
            }
            ("binary_expression", ..) => self.operand(node, of),
            ("unary_expression", _, Type::Number(_)) => Some(Access::Read),
            ("cast_expression", ..) => parent.value_type().is_number().then_some(Access::Read),
            ("return_statement", ..) => {
                let function = parent.inside(FUNCTIONS)?;
                let is_by_value = match function.field("type") {
                    Some(written) => {
                        function.field("declarator")?.is("function_declarator")
                            && written.as_type() != Type::Unknown
                            && !(written.as_type() == Type::Deduced && of.is_bool())
                    }
                    None => {
                        !of.is_bool() || function.descendants().any(|part| part.is("trailing_return_type"))
                    }
                };
                let has_arrow = function.field("declarator").is_some_and(|it| {
                    it.descendants().any(|part| {
                        part.is("trailing_return_type")
                            && part.tokens().any(|word| among(word.text(), "& && decltype"))
                    })
                });
                (is_by_value && !has_arrow).then_some(copied(node, &of)?)
            }
            (
                "assignment_expression"
                | "initializer_list"
                | "subscript_argument_list"
                | "subscript_expression",
                ..,
            ) => copied(node, &of),
            _ => None,
        }
    }

    fn go_on(&mut self, node: Node<'a>, of: Type, access: Access) -> Option<Access> {
        self.waiting.push((node, of));
        Some(access)
    }

    fn member(&mut self, selection: Node<'a>, of: Type) -> Option<Access> {
        let (name, call) = (selection.last_name().text(), selection.parent());
        if selection.role() != "function" {
            return self.go_on(selection, of.member(name), Access::Read);
        }
        match name {
            _ if !matches!(of, Type::Library(..)) => None,
            "size" | "length" | "empty" | "count" | "contains" | "substr" => Some(Access::Read),
            "find" if of.is("string") => Some(Access::Read),
            "front" | "back" | "at" => self.go_on(call, of.indexed(), Access::Read),
            "begin" | "end" | "rbegin" | "rend" | "find" | "lower_bound" | "upper_bound" => {
                self.go_on(call, Type::Iterator(Box::new(of.element())), Access::Read)
            }
            _ => (among(name, CHANGING_METHODS) && call.parent().is("expression_statement"))
                .then_some(Access::Write),
        }
    }

    fn operand(&mut self, node: Node<'a>, of: Type) -> Option<Access> {
        let (operation, operator) = (node.parent(), node.parent().operator());
        let is_comparison = among(operator, "== != < <= > >=");
        match of {
            Type::Iterator(_) if operator == "-" && node.role() == "right" => Some(Access::Read),
            Type::Iterator(_) if among(operator, "+ -") => {
                let callee =
                    operation.field("right")?.field("function").map(|callee| callee.last_name().text());
                if callee == Some("begin") && operator == "-" {
                    Some(Access::Read)
                } else {
                    self.go_on(operation, of, Access::Read)
                }
            }
            Type::Iterator(_) => is_comparison.then_some(Access::Read),
            _ if operator == ">>"
                && !(of.is_number() && operation.field("left")?.value_type().is_number()) =>
            {
                Some(Access::Write)
            }
            Type::Number(_) => Some(Access::Read),
            Type::Library(..) => (is_comparison || among(operator, "+ <<")).then_some(Access::Read),
            _ => None,
        }
    }

    /// `value` initialises what `declarator` declares.
    fn bind(&mut self, declarator: Node<'a>, value: Node<'a>, of: Type) -> Option<Access> {
        let first = declarator.declared_name()?;
        let (written, is_pointer) = (first.written_type(), matches!(of, Type::Iterator(_) | Type::Array(_)));
        if !first.is_reference() && !is_pointer {
            return copied(value, &of)
                .filter(|_| written != Type::Unknown && !(written == Type::Deduced && of.is_bool()));
        } else if !first.is_reference() && written != Type::Deduced {
            return None;
        }
        let is_parameter = first.inside("parameter_list").is_some();
        for name in declarator.tokens().filter(|name| name.is("identifier") && name.declarer().is_some()) {
            let alias = (name, name.share_of(of.clone()));
            if (self.enters_functions || !is_parameter) && !self.aliases.contains(&alias) {
                self.waiting.extend(name.uses().ok()?.into_iter().map(|mention| (mention, alias.1.clone())));
                self.aliases.push(alias);
            }
        }
        // Bound to something `const`, any other would not compile, or would call another overload.
        let is_deduced = written == Type::Deduced && !is_parameter;
        Some(if first.has_specifier("const") || is_deduced { Access::Read } else { Access::Write })
    }

    fn argument(&mut self, node: Node<'a>, of: Type) -> Option<Access> {
        let (list, owner) = (node.parent(), node.parent().parent());
        let Some(callee) = owner.field("function") else {
            let name = owner.field("declarator").and_then(Node::declared_name);
            let made = name.filter(|name| !name.is_reference())?.written_type();
            let is_range = matches!(of, Type::Iterator(_)) && made.holds_a_container() && made.is_plain();
            return if is_range {
                Some(Access::Read)
            } else {
                copied(node, &of).filter(|_| made != Type::Deduced)
            };
        };
        let (name, mut access) = (callee.last_name(), Access::Read);
        if name.is("primitive_type") {
            return copied(node, &of);
        } else if callee
            .descendants()
            .any(|part| part.is("abstract_reference_declarator abstract_pointer_declarator"))
        {
            return None;
        }
        let (position, count) = (list.children().position(|one| one == node)?, list.children().count());
        let meant = name.resolve().filter(|one| one.is_local() && name.is("identifier"));
        let own: Vec<_> = meant
            .map_or_else(|| name.declarations().filter(|one| !one.is_local()).collect(), |one| vec![one]);
        for declared in &own {
            let is_prototype =
                declared.parent().is("function_declarator") && own.iter().any(|one| one.function().is_some());
            if declared.names_a_type() || is_prototype && declared.function().is_none() {
                copied(node, &of)?;
            } else if declared.names_a_variable()
                && !declared.uses().ok()?.iter().all(|one| one.call().is_some())
            {
                return None;
            } else if let Some(parameter) = declared.function()?.parameters().take(position + 1).last() {
                let declarator = parameter
                    .field("declarator")
                    .filter(|_| !parameter.is("variadic_parameter_declaration"))?;
                if self.bind(declarator, node, of.clone())? == Access::Write {
                    access = Access::Write;
                }
            }
        }
        // The program's function may be an overload of the library's.
        let word = name.text();
        let reads = READING.iter().find(|(_, names)| among(word, names)).map(|&(most, _)| count <= most);
        match of {
            Type::Iterator(_) if reads.is_some() || among(word, WRITING) => {
                self.waiting.extend(among(word, YIELDING_ITERATORS).then_some((owner, of)));
                Some(if reads == Some(true) { access } else { Access::Write })
            }
            Type::Number(_) if word == "swap" => Some(Access::Write),
            _ if among(word, TAKING) => None,
            _ if !own.is_empty() => Some(access),
            Type::Number(_) if among(word, WRITING) => Some(Access::Read),
            _ => copied(node, &of).filter(|_| among(word, COPYING) || reads.is_some()),
        }
    }
}

fn copied(node: Node<'_>, of: &Type) -> Option<Access> {
    (of.is_plain() && !node.may_be_bound(of, "")).then_some(Access::Read)
}
