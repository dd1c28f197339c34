; C, and what C++ shares with it. `Kind`, in mod.rs, says what each capture means.

(comment) @comment
(string_literal) @string
(preproc_arg) @fragment
[(identifier) (field_identifier) (type_identifier)] @mention

(preproc_def name: (_) @name value: (_)? @value) @macro
(declaration
  (type_qualifier ["const" "constexpr"])
  declarator: (init_declarator
    declarator: [(identifier) @name (pointer_declarator declarator: (identifier) @name)]
    value: (_) @value) @constant)
(enumerator name: (_) @name value: (_) @value) @constant

(init_declarator declarator: (identifier) @name value: (_) @value) @assignment
(assignment_expression left: (identifier) @name operator: "=" right: (_) @value) @assignment
(assignment_expression
  left: (identifier) @changed
  operator: ["+=" "-=" "*=" "/=" "%=" "<<=" ">>=" "&=" "|=" "^="])
(assignment_expression left: (field_expression field: (_) @changed))
(update_expression argument: (identifier) @changed)
(pointer_expression operator: "&" argument: (identifier) @changed)
((binary_expression left: (_) @_stream operator: ">>" right: (identifier) @changed) (#match? @_stream "cin"))

(_ declarator: [(identifier) (field_identifier) (type_identifier)] @declared)
(enumerator name: (_) @declared)
(preproc_def name: (_) @declared)
(preproc_function_def name: (_) @declared)
(struct_specifier name: (_) @declared body: (_))

(function_definition declarator: (function_declarator declarator: (_) @name) body: (_) @scope)
(compound_statement) @scope
(struct_specifier name: (_)? @name body: (_) @scope)

[(preproc_if) (preproc_ifdef)] @conditional
(preproc_ifdef name: (_) @presence_test)
(preproc_defined) @presence_test
((preproc_call directive: (_) @_directive) @presence_test (#match? @_directive "undef$"))

(preproc_include path: (string_literal) @name) @include
[(preproc_def) (preproc_function_def) (preproc_call)] @setting

((preproc_call argument: (_) @_words) @cpu_features (#match? @_words "^(GCC|clang)\\s.*\\btarget\\b"))
(attribute_specifier
  (argument_list (call_expression function: (_) @_name) @cpu_features)
  (#any-of? @_name "target" "__target__"))
((attribute name: (_) @_name) @cpu_features (#eq? @_name "target"))
