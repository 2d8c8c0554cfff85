/** What the grammars' many names for a node come down to. */
const TYPES = {
  if: 'if_statement if_expression elif_clause else_if_clause if unless elsif if_modifier unless_modifier ternary_expression conditional_expression preproc_if preproc_ifdef preproc_elif',
  loop: 'for_statement for_in_statement enhanced_for_statement foreach_statement for_expression for_range_loop while_statement while_expression for while',
  case: 'switch_case expression_case case_clause match_arm switch_section switch_block_statement_group case_statement when_entry when',
  try: 'try_statement try_expression try_with_resources_statement',
  catch: 'catch_clause catch_block except_clause rescue',
  block:
    'block statement_block statement_list compound_statement body_statement block_body then else lambda_literal class_body declaration_list field_declaration_list',
  function:
    'arrow_function function_expression function_declaration generator_function generator_function_declaration method_definition function_definition lambda func_literal method_declaration function_item closure_expression lambda_expression annotated_lambda anonymous_function local_function_statement constructor_declaration method singleton_method do_block',
  call: 'call_expression call method_invocation invocation_expression member_call_expression scoped_call_expression function_call_expression macro_invocation',
  arguments: 'arguments argument_list value_arguments',
  return: 'return_statement return_expression return next',
  assignment:
    'variable_declarator assignment assignment_expression short_var_declaration assignment_statement var_spec const_spec let_declaration const_item static_item init_declarator property_declaration',
  list: 'array list tuple literal_value array_expression array_creation_expression array_initializer element_value_array_initializer collection_literal collection_expression initializer_list initializer_expression',
  string:
    'string template_string regex interpreted_string_literal raw_string_literal rune_literal string_literal char_literal character_literal verbatim_string_literal interpolated_string_expression multiline_string_literal encapsed_string heredoc nowdoc string_array symbol_array heredoc_body',
  comment:
    'comment line_comment block_comment multiline_comment hash_bang_line uninterpreted preproc_region preproc_endregion preproc_pragma',
} as const

export type Kind = keyof typeof TYPES

export const KINDS: ReadonlyMap<string, Kind> = new Map(
  Object.entries(TYPES).flatMap(([kind, types]) => types.split(' ').map((type) => [type, kind as Kind] as const)),
)
