; `Kind`, in mod.rs, says what each capture means.

[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal)] @string
[(identifier) (type_identifier)] @mention

(const_item name: (_) @name @declared value: (_) @value) @constant
(static_item "static" . name: (_) @name @declared value: (_) @value) @constant

(let_declaration pattern: (identifier) @name @declared value: (_) @value) @assignment
(assignment_expression left: (identifier) @changed)
(compound_assignment_expr left: (identifier) @changed)
(reference_expression (mutable_specifier) value: (identifier) @changed)

(function_item name: (_) @name body: (_) @scope)
(block) @scope
(mod_item name: (_) @name body: (_) @scope)
(trait_item name: (_) @name body: (_) @scope)
(impl_item type: [(type_identifier) @name (generic_type type: (_) @name)] body: (_) @scope)
(scoped_identifier path: (_) @name name: (_) @qualified)

(mod_item name: (_) @name !body) @include
((macro_invocation macro: (_) @_name) @include (#eq? @_name "include"))

((attribute (identifier) @_name) @cpu_features (#eq? @_name "target_feature"))

(function_item name: (_) @name body: (_) @body)
(function_item (function_modifiers ["const" "async"]) body: (_) @restricted_body)
["for" "while" "loop"] @loop
([(identifier) (field_identifier)] @loop (#any-of? @loop "iter" "iter_mut" "into_iter"))

(foreign_mod_item) @foreign
(inner_attribute_item) @setting
