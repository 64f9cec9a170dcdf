//! Builds the npm package's modules as WebAssembly 1.0, which is all that mini-game hosts run.
//! One whose name ends in `-simd` is for browsers, which run more.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::shell::{cargo, command, root, run, target};
use crate::toolchains;

const TARGET: &str = "wasm32-unknown-unknown";
/// The features of `lissom-web`. Each is a module.
const MODULES: &[&str] = &[
    "astc",
    "audio",
    "audio-simd",
    "core",
    "core3d",
    "core3d-simd",
    "path",
    "reddot",
    "skeleton",
    "stream",
    "tier",
];
/// Rust's standard library comes compiled with later instructions, which this and `lissom-bindgen` replace.
const LOWERING: &str = "--enable-sign-ext --signext-lowering";

/// Code that stays in its functions, with namesakes side by side, compresses better.
const SHRINKING: &str = "-Oz -Oz --zero-filled-memory --low-memory-unused \
    --one-caller-inline-max-function-size 0 --reorder-functions-by-name";
const STRIPPING: &str = "--strip-debug --strip-producers --strip-target-features";
/// What every browser that has SIMD has.
const WITH_SIMD: &str =
    "--enable-simd --enable-bulk-memory --enable-sign-ext --enable-nontrapping-float-to-int";
/// The loops of the mixer, the 3D path and skeletons are much slower when compiled for size.
const FOR_SPEED: &str = "--config profile.wasm.package.lissom.opt-level=3";
/// Every game downloads the core. Its few hot loops say themselves what must be inlined.
const FOR_SIZE: &str = "--config profile.wasm.package.lissom.opt-level='z'";
/// Working out the control flow anew saves another hundredth.
const RESTRUCTURING: &str = "-Oz --gufa -Oz --flatten --rereloop -Oz";

/// Writes each module with its glue and types into `out`: all, or those in `only` and the missing.
pub fn build(out: &Path, only: &[String]) -> Result<()> {
    toolchains::wasm_opt()?;
    for module in MODULES {
        let file = out.join(format!("{module}.wasm"));
        if !only.is_empty() && !only.iter().any(|name| name == module) && file.exists() {
            continue;
        }
        let goal = match *module {
            "core" => FOR_SIZE,
            "audio" | "audio-simd" | "core3d" | "core3d-simd" | "skeleton" => FOR_SPEED,
            _ => "",
        };
        let selection =
            format!("--package lissom-web --no-default-features --features {module} {goal}");
        bind(&selection, "lissom_web", out, module)?;

        let rewrite = |passes: &str| {
            let mut wasm_opt = command(&format!("wasm-opt --mvp-features {passes}"));
            run(wasm_opt.arg(&file).arg("--output").arg(&file))
        };
        if has_simd(module) {
            rewrite(&format!("{WITH_SIMD} {SHRINKING} {STRIPPING}"))?;
            continue;
        }
        rewrite(&format!("{LOWERING} --debuginfo --strip-target-features"))?;
        // Reading it again with no feature enabled proves that it is 1.0.
        let restructuring = if goal == FOR_SPEED { "" } else { RESTRUCTURING };
        rewrite(&format!("{restructuring} {SHRINKING} {STRIPPING}"))?;
    }
    Ok(())
}

/// Compiles the `library` that cargo's `selection` names, and writes it with its glue as `name`.
pub fn bind(selection: &str, library: &str, out: &Path, name: &str) -> Result<()> {
    let built = target().join("wasm");
    run(&mut cargo("build --quiet --locked --profile chore --package lissom-bindgen"))?;
    run(cargo(&format!("build --quiet --locked --profile wasm --target {TARGET} {selection}"))
        .arg("--target-dir")
        .arg(&built)
        .env("RUSTC", toolchains::rustc(TARGET, "1.96.0")?)
        .env("CARGO_ENCODED_RUSTFLAGS", flags(has_simd(name)).join("\x1f")))?;
    let compiled = built.join(TARGET).join(format!("wasm/{library}.wasm"));
    let mut bindgen = Command::new(target().join("chore/lissom-bindgen"));
    run(bindgen.arg(compiled).arg(out).arg(name).args((!has_simd(name)).then_some("--lower")))
}

fn has_simd(module: &str) -> bool {
    module.ends_with("-simd")
}

fn flags(has_simd: bool) -> Vec<String> {
    // Panic messages hold the paths of source files, which should not be the builder's own.
    let home = std::env::home_dir().unwrap_or_default().join(".cargo");
    let sources = std::env::var_os("CARGO_HOME").map_or(home, PathBuf::from).join("registry/src");
    let registries = sources.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let hide = |folder: PathBuf| format!("--remap-path-prefix={}=", folder.display());
    let simd = has_simd.then_some("-Ctarget-feature=+simd128,+bulk-memory,+nontrapping-fptoint");
    let cpu = ["-Ctarget-cpu=mvp"].into_iter().chain(simd).map(String::from);
    registries.chain([root().to_owned()]).map(hide).chain(cpu).collect()
}
