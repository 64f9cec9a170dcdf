//! Makes a module of each Rust block in the manual, and a table of their `main`s by page and line.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=../../docs");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (mut modules, mut table) = (String::new(), String::new());
    for page in fs::read_dir("../../docs")? {
        let page = page?.file_name().to_string_lossy().into_owned();
        let Some(stem) = page.strip_suffix(".md") else { continue };
        let text = fs::read_to_string(Path::new("../../docs").join(&page))?;
        for (line, code) in rust_blocks(&text) {
            let module = format!("page_{}_{line}", stem.replace('-', "_"));
            // Padded, so that the compiler's line numbers are the page's.
            let source = format!(
                "{}{code}\npub const RUN: crate::Run = || crate::boxed(main());",
                "\n".repeat(line)
            );
            fs::write(out.join(format!("{module}.rs")), source)?;
            writeln!(modules, "mod {module} {{ include!(\"{module}.rs\"); }}")?;
            writeln!(table, "(\"docs/{page}:{line}\", {module}::RUN),")?;
        }
    }
    let examples = format!("{modules}const EXAMPLES: &[(&str, Run)] = &[{table}];");
    Ok(fs::write(out.join("examples.rs"), examples)?)
}

/// Each block's code, with the number of its opening fence's line.
fn rust_blocks(page: &str) -> Vec<(usize, String)> {
    let lines: Vec<_> = page.lines().collect();
    let fences = (1..).zip(&lines).filter(|(_, text)| text.trim().starts_with("```rust"));
    let code = |line: usize| lines[line..].iter().copied().take_while(|text| text.trim() != "```");
    fences.map(|(line, _)| (line, code(line).collect::<Vec<_>>().join("\n"))).collect()
}
