//! A module has nowhere to print, so a panic is a trap whether or not its message is worked out.

use walrus::{ConstExpr, DataKind, FunctionKind, Module, ir::Value};

const PANICS: [&str; 6] = [
    "::panicking::",
    "::slice_error_fail",
    "::slice_index_fail",
    "::len_mismatch_fail",
    "::unwrap_failed",
    "::expect_failed",
];
/// The size of a `core::panic::Location`: the address and length of a path, a line and a column.
const LOCATION_BYTES: usize = 16;

/// Empties the functions that only panics call. Nothing else in the modules formats with `{:?}`,
/// but tables of methods would keep that code, with Unicode's escapes.
pub fn drop_messages(module: &mut Module) {
    let is_panic = |name: &str| {
        name.contains("::fmt::Debug>::fmt")
            || name.starts_with("core") && PANICS.iter().any(|part| name.contains(part))
    };
    for function in module.funcs.iter_mut() {
        if let (FunctionKind::Local(body), true) =
            (&mut function.kind, function.name.as_deref().is_some_and(is_panic))
        {
            body.builder_mut().func_body().unreachable_at(0);
        }
    }
}

/// Blanks the record of where each panic is, and the paths that they name. Zeros cost no download.
pub fn drop_locations(module: &mut Module) {
    for id in module.data.iter().map(|data| data.id()).collect::<Vec<_>>() {
        let data = module.data.get_mut(id);
        let DataKind::Active { offset: ConstExpr::Value(Value::I32(start)), .. } = data.kind else {
            continue;
        };
        let bytes = &data.value;
        let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
        let location = |at: usize| {
            let first = word(at)?.checked_sub(start as usize)?;
            let path = first..first + word(at + 4)?;
            let text = bytes.get(path.start..=path.end)?;
            let is_path =
                text.ends_with(b".rs\0") && text[..path.len()].iter().all(u8::is_ascii_graphic);
            (is_path && word(at + 12)? > 0).then_some([at..at + LOCATION_BYTES, path])
        };
        let found: Vec<_> = (0..bytes.len()).step_by(4).filter_map(location).flatten().collect();
        found.into_iter().for_each(|range| data.value[range].fill(0));
    }
}
