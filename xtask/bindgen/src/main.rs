//! Runs wasm-bindgen so that its output suits mini-game hosts.
//!
//! `lissom-bindgen IN.wasm OUT NAME [--lower]`, where the flag replaces later instructions.
//!
//! Those hosts take WebAssembly 1.0 with no exported globals, and may lack `TextDecoder`. This
//! writes `NAME.wasm`, the glue `NAME.js` and its types `NAME.d.ts`. The glue loads nothing: its
//! `imports` go to the host's own loader, and the exports come back through `connect`. `standIn`
//! has it pass on the glue of a larger module with the same exports, and bundlers drop it if unused.

mod memory;
mod panics;
mod saturate;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use walrus::{ExportItem, Module, RawCustomSection};
use wasm_bindgen_cli_support::Bindgen;

const TYPES: &str = "
export const imports: Record<string, Record<string, unknown>>;
export function connect(exports: unknown): void;
export function memory(): ArrayBuffer;
export function standIn(glue: object): void;
";

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (input, out, name, lowers) = match arguments.as_slice() {
        [input, out, name] => (input, out, name, false),
        [input, out, name, flag] if flag == "--lower" => (input, out, name, true),
        _ => bail!("usage: lissom-bindgen IN.wasm OUT NAME [--lower]"),
    };
    let mut module = Module::from_file(input)?;
    // The standard library was compiled with later features, which wasm-bindgen would then use too.
    // With no list at all it assumes them, so the list must be there and be empty.
    module.customs.remove_raw("target_features");
    module.customs.add(RawCustomSection { name: "target_features".into(), data: vec![0] });

    let mut bindgen = Bindgen::new();
    bindgen.input_module(name, module).bundler(true)?.typescript(true);
    let mut output = bindgen.generate_output()?;
    // For a bundler, `js` only links the module to the glue proper, which is in `start`.
    let glue = output.start().context("wasm-bindgen gave no glue")?.clone();
    let types = output.ts().context("wasm-bindgen gave no types")?.to_owned();
    let module = output.wasm_mut();
    drop_exported_globals(module);
    panics::drop_messages(module);
    panics::drop_locations(module);
    if lowers {
        saturate::lower_casts(module);
        memory::lower_copies(module);
    }
    let glue = number_exports(module, &glue);
    let glue = link_by_hand(module, glue);

    let file = |extension| Path::new(out).join(format!("{name}.{extension}"));
    fs::create_dir_all(out)?;
    fs::write(file("wasm"), module.emit_wasm())?;
    fs::write(file("js"), glue)?;
    Ok(fs::write(file("d.ts"), types + TYPES)?)
}

fn drop_exported_globals(module: &mut Module) {
    let globals =
        module.exports.iter().filter(|export| matches!(export.item, ExportItem::Global(_)));
    for global in globals.map(|export| export.id()).collect::<Vec<_>>() {
        module.exports.delete(global);
    }
}

/// The glue can call functions by number, so their names need not be downloaded. An audio worklet
/// has no glue, and its functions keep theirs.
fn number_exports(module: &mut Module, glue: &str) -> String {
    let functions =
        module.exports.iter_mut().filter(|it| matches!(it.item, ExportItem::Function(_)));
    let functions = functions.filter(|export| !export.name.starts_with("worklet"));
    functions.enumerate().fold(glue.to_owned(), |glue, (number, export)| {
        let name = std::mem::replace(&mut export.name, number.to_string());
        glue.replace(&format!("wasm.{name}("), &format!("wasm[{number}]("))
            .replace(&format!("wasm.{name},"), &format!("wasm[{number}],"))
            .replace(&format!("wasm.{name})"), &format!("wasm[{number}])"))
    })
}

/// Gives the glue its table of imports. They go by number, since the hashes in their names would
/// be in the download twice and do not compress.
fn link_by_hand(module: &mut Module, glue: String) -> String {
    let mut names = Vec::new();
    for import in module.imports.iter_mut() {
        import.module = "glue".into();
        names.push(std::mem::replace(&mut import.name, names.len().to_string()));
    }
    let table = names.join(", ");
    let glue = glue.replace("export function __w", "function __w");
    let exported = glue.lines().filter_map(|line| {
        let rest = line.strip_prefix("export class ").or(line.strip_prefix("export function "))?;
        rest.split([' ', '(']).next()
    });
    let exported = exported.chain(["memory"]).collect::<Vec<_>>().join(", ");
    format!(
        "import {{ TextDecoder, TextEncoder }} from \"../host/utf8.js\";\n\n{glue}\n\
         export const imports = {{ glue: [{table}] }};\n\
         export const connect = __wbg_set_wasm;\n\
         export function memory() {{ return wasm.memory.buffer; }}\n\
         export function standIn(glue) {{ ({{ {exported} }} = glue); }}\n"
    )
}
