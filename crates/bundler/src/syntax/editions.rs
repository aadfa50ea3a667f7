//! What differs between editions, by the names of rustc's lints.

/// The edition for which a lint prepares code. Two such lints are left out: paths
/// of 2015 have a pass of their own, and `unsafe_op_in_unsafe_fn` stays a warning.
pub fn of_lint(lint: &str) -> Option<u16> {
    Some(match lint {
        "anonymous_parameters" | "keyword_idents" | "keyword_idents_2018" => 2018,
        "array_into_iter" | "bare_trait_objects" | "non_fmt_panics" => 2021,
        "ellipsis_inclusive_range_patterns" => 2021,
        "boxed_slice_into_iter" | "dependency_on_unit_never_type_fallback" => 2024,
        "deprecated_safe_2024" | "edition_2024_expr_fragment_specifier" => 2024,
        "if_let_rescope" | "impl_trait_overcaptures" | "keyword_idents_2024" => 2024,
        "missing_unsafe_on_extern" | "never_type_fallback_flowing_into_unsafe" => 2024,
        "tail_expr_drop_order" | "unsafe_attr_outside_unsafe" => 2024,
        _ => return lint.strip_prefix("rust_")?.get(..4)?.parse().ok(),
    })
}

/// The lints for code that compiles on both sides of an edition, differently.
pub const SILENT_CHANGES: [&str; 7] = [
    "array_into_iter",
    "non_fmt_panics",
    "rust_2021_incompatible_closure_captures",
    "boxed_slice_into_iter",
    "if_let_rescope",
    "never_type_fallback_flowing_into_unsafe",
    "tail_expr_drop_order",
];

/// Whether one of those fires only when asked to.
pub fn is_off_by_default(lint: &str) -> bool {
    matches!(
        lint,
        "rust_2021_incompatible_closure_captures" | "if_let_rescope" | "tail_expr_drop_order"
    )
}

/// Why code of one edition may not keep its meaning in another.
pub fn reason(own: u16, bundles: u16, lint_message: &str) -> String {
    format!("this is edition {own} code and may behave differently in {bundles} ({lint_message})")
}
