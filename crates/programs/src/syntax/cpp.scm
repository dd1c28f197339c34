; What C++ adds to c.scm.

(field_declaration
  (type_qualifier ["const" "constexpr"])
  declarator: (field_identifier) @name @constant
  .
  default_value: (_) @value)

(class_specifier name: (_) @declared body: (_))
(reference_declarator (identifier) @declared)

(class_specifier name: (_)? @name body: (_) @scope)
(enum_specifier ["class" "struct"] name: (_) @name body: (_) @scope)
(namespace_definition name: (_) @name body: (_) @scope)
(qualified_identifier scope: (_) @name name: (identifier) @qualified)
