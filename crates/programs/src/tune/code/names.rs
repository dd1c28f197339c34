//! Which declaration a name means.

use super::{Doubt, Node, WORDS, among};

const DECLARATORS: &str = "init_declarator array_declarator pointer_declarator reference_declarator \
    function_declarator parenthesized_declarator structured_binding_declarator variadic_declarator";
const PARAMETERS: &str =
    "parameter_declaration optional_parameter_declaration variadic_parameter_declaration";
const TYPES: &str = "struct_specifier class_specifier union_specifier enum_specifier alias_declaration \
    type_definition type_parameter_declaration optional_type_parameter_declaration \
    variadic_type_parameter_declaration";
const SCOPES: &str = "compound_statement for_statement for_range_loop if_statement while_statement \
    switch_statement catch_clause lambda_expression function_definition template_declaration \
    field_declaration_list declaration_list enumerator_list";
pub const FUNCTIONS: &str = "function_definition lambda_expression";

impl<'a> Node<'a> {
    /// If a name is being declared here, by what.
    pub fn declarer(self) -> Option<Self> {
        let mut node = self;
        while node.parent().is(DECLARATORS) && among(node.role(), "declarator ")
            || node.parent().is("qualified_identifier") && node.role() == "name"
        {
            node = node.parent();
        }
        let parent = node.parent();
        let declares = match (parent.kind(), node.role()) {
            // The parameters of a prototype are in scope nowhere.
            (_, "declarator") if parent.is(PARAMETERS) => parent.inside("declaration field_declaration function_definition lambda_expression catch_clause template_declaration").is_some_and(|owner| !owner.is("declaration field_declaration")),
            (_, "declarator") | ("lambda_capture_initializer", "left") => true,
            ("enumerator" | "namespace_definition" | "alias_declaration", "name") => true,
            (_, "name") if parent.kind().ends_with("_specifier") => parent.field("body").is_some(),
            (kind, role) => kind.ends_with("type_parameter_declaration") && role != "default_type",
        };
        declares.then_some(parent)
    }

    /// Every mention of this name, whatever it means. What is more than a name has none.
    pub fn namesakes(self) -> impl Iterator<Item = Self> {
        self.code.words.get(self.text()).into_iter().flatten().map(move |&index| self.at(index))
    }

    /// Every declaration of this name, in any scope.
    pub fn declarations(self) -> impl Iterator<Item = Self> {
        self.namesakes().filter(|name| name.declarer().is_some())
    }

    /// Whether this mention can only mean something of the library's.
    pub fn is_library(self) -> bool {
        self.declarations().all(|name| name.is_local() && !name.is_visible_at(self))
    }

    /// Of a declared name.
    pub fn names_a_type(self) -> bool {
        self.declarer().is_some_and(|declarer| declarer.is(TYPES))
    }

    /// Of a declared name: true unless it is surely something else.
    pub fn names_a_variable(self) -> bool {
        let is_other = |by: Self| by.is(TYPES) || by.is("enumerator namespace_definition");
        self.declarer().is_some_and(|by| !is_other(by)) && !self.names_a_function()
    }

    /// Of a declared name. `vector<int> a(N);` can look like a prototype, so one counts only outside
    /// a function, and only if the function is defined.
    fn names_a_function(self) -> bool {
        let is_defined = |name: Self| name.declarer().is_some_and(|by| by.is("function_definition"));
        let is_prototype = self.parent().is("function_declarator") && !self.is_local();
        is_defined(self) || is_prototype && self.declarations().any(is_defined)
    }

    /// Of a declared name.
    pub fn scope(self) -> Self {
        let declarer = self.declarer().unwrap_or(self);
        let from = if declarer.is("function_definition") { declarer } else { self };
        from.inside(SCOPES).unwrap_or(self.code.root())
    }

    /// Of a declared name: whether it is a function's own, or a template's parameter.
    pub fn is_local(self) -> bool {
        let (scope, declarer) = (self.scope(), self.declarer().unwrap_or(self));
        let is_templated =
            scope.is("template_declaration") && !declarer.parent().is("template_parameter_list");
        !scope.is("translation_unit field_declaration_list declaration_list enumerator_list")
            && !is_templated
            && !self.has_specifier("extern")
    }

    /// Of a declared name: whether its declaration has a word such as `const` or `static`.
    pub fn has_specifier(self, words: &str) -> bool {
        self.declarer().is_some_and(|declarer| declarer.parts().any(|part| among(part.text(), words)))
    }

    /// Of a declared name.
    pub fn is_reference(self) -> bool {
        let declarer = self.declarer().unwrap_or(self);
        self.inside("reference_declarator").is_some_and(|reference| declarer.contains(reference))
            || declarer.is("lambda_capture_initializer")
    }

    /// Of a declared name: what follows its `=`, or its brackets with what is in them.
    pub fn initializer(self) -> Option<Self> {
        let declarer = self.declarer()?;
        let declarator = self.inside("init_declarator").filter(|one| declarer.contains(*one));
        declarator.unwrap_or(declarer).field("value")
    }

    fn is_visible_at(self, mention: Self) -> bool {
        let is_in_range =
            self.declarer().and_then(|by| by.field("right")).is_some_and(|it| it.contains(mention));
        self.scope().contains(mention) && self.index <= mention.index && !is_in_range
    }

    /// The declaration that a mention means, if that is certain.
    pub fn resolve(self) -> Option<Self> {
        let (locals, others): (Vec<_>, Vec<_>) = self.declarations().partition(|name| name.is_local());
        let is_qualified = self.parent().is("qualified_identifier");
        let local = locals.into_iter().rfind(|name| !is_qualified && name.is_visible_at(self));
        match (local, &others[..]) {
            (Some(local), _) => (!others.iter().any(|other| {
                local.scope().contains(*other)
                    && other.scope().contains(self)
                    && other.scope() != self.code.root()
            }))
            .then_some(local),
            (None, &[only]) => Some(only),
            (None, _) => None,
        }
    }

    /// Of a declared variable or function: its other mentions.
    pub fn uses(self) -> Result<Vec<Self>, Doubt> {
        self.code.ensure_none_left_out(self.text(), self.line()..=*self.scope().lines().end())?;
        let mut uses = Vec::new();
        let is_in_reach = |word: &Self| !self.is_local() || self.is_visible_at(*word);
        for word in self.code.mentions(self.text()).filter(|word| *word != self).filter(is_in_reach) {
            let is_member = word.is("field_identifier") && !self.scope().is("field_declaration_list");
            match word.resolve() {
                _ if is_member => {}
                None => return Err(word.doubt("{} has several meanings")),
                Some(meant) => uses.extend((meant == self).then_some(word)),
            }
        }
        Ok(uses)
    }

    /// The first name that a declarator declares.
    pub fn declared_name(self) -> Option<Self> {
        self.tokens().find(|token| token.is(WORDS) && token.declarer().is_some_and(|by| by.contains(self)))
    }

    /// The last word of a callee or a type, such as `sort` in `std::sort` or `size` in `a.size`.
    pub fn last_name(self) -> Self {
        self.field("name").or(self.field("field")).map_or(self, Self::last_name)
    }

    /// Of a declared name: the function or lambda that it stands for.
    pub fn function(self) -> Option<Self> {
        self.declarer()
            .filter(|by| by.is("function_definition"))
            .or(self.initializer().filter(|value| value.is("lambda_expression")))
    }

    /// Of a function or lambda.
    pub fn parameters(self) -> impl Iterator<Item = Self> {
        let declarator = self.field("declarator");
        let list =
            declarator.and_then(|declarator| declarator.descendants().find(|node| node.is("parameter_list")));
        list.into_iter().flat_map(Self::children)
    }

    /// Of a mention: the call in which it is the callee.
    pub fn call(self) -> Option<Self> {
        self.inside("call_expression")
            .filter(|call| call.field("function").is_some_and(|callee| callee.last_name() == self))
    }

    /// Of a call.
    pub fn arguments(self) -> Vec<Self> {
        self.field("arguments").into_iter().flat_map(Self::children).collect()
    }
}
