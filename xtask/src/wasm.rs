//! Builds the npm package's modules as WebAssembly 1.0, which is all that mini-game hosts run.
//! One whose name ends in `-simd` is for browsers, which run more.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::shell::{cargo, command, is_installed, root, run, target};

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
/// The oldest Binaryen that is used as it is found.
const OLDEST_BINARYEN: u32 = 121;
/// Rust's standard library comes compiled with later instructions, which this and `lissom-bindgen` replace.
const LOWERING: &str = "--enable-sign-ext --signext-lowering";

const SHRINKING: &str =
    "-Oz --converge --zero-filled-memory --low-memory-unused --strip-debug --strip-producers";
/// What every browser that has SIMD has.
const WITH_SIMD: &str =
    "--enable-simd --enable-bulk-memory --enable-sign-ext --enable-nontrapping-float-to-int";
/// The mixer's loops and the 3D path's are much slower when they are compiled for size.
const FOR_SPEED: &str = "--config profile.wasm.package.lissom.opt-level=3";
/// Working out the control flow anew saves another hundredth.
const RESTRUCTURING: &str = "-Oz --gufa -Oz --flatten --rereloop -Oz";

/// Writes each module with its glue and types into `out`: all, or those in `only` and the missing.
pub fn build(out: &Path, only: &[String]) -> Result<()> {
    let wasm_opt = wasm_opt()?;
    for module in MODULES {
        let file = out.join(format!("{module}.wasm"));
        if !only.is_empty() && !only.iter().any(|name| name == module) && file.exists() {
            continue;
        }
        let speed = if module.starts_with("audio") || module.starts_with("core3d") {
            FOR_SPEED
        } else {
            ""
        };
        let selection =
            format!("--package lissom-web --no-default-features --features {module} {speed}");
        bind(&selection, "lissom_web", out, module)?;

        let rewrite = |passes: &str| {
            let mut command = Command::new(&wasm_opt);
            command.arg("--mvp-features").args(passes.split_whitespace());
            run(command.arg(&file).arg("--output").arg(&file))
        };
        if has_simd(module) {
            rewrite(&format!("{WITH_SIMD} {SHRINKING}"))?;
            continue;
        }
        rewrite(&format!("{LOWERING} --strip-target-features"))?;
        // Reading it again with no feature enabled proves that it is 1.0.
        let restructuring = if speed.is_empty() { RESTRUCTURING } else { "" };
        rewrite(&format!("{restructuring} {SHRINKING}"))?;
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
        .env("RUSTC", rustc()?)
        .env("CARGO_ENCODED_RUSTFLAGS", flags(has_simd(name)).join("\x1f")))?;
    let compiled = built.join(TARGET).join(format!("wasm/{library}.wasm"));
    run(Command::new(target().join("chore/lissom-bindgen")).arg(compiled).arg(out).arg(name))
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

/// A compiler that has the target: the usual one if it can be given it, else conda-forge's.
fn rustc() -> Result<PathBuf> {
    let libraries = command(&format!("rustc --print target-libdir --target {TARGET}")).output()?;
    let has_target = Path::new(String::from_utf8(libraries.stdout)?.trim()).is_dir();
    let fetched = toolchain("rust").join("bin/rustc");
    let add = || command(&format!("rustup target add {TARGET}")).output();
    if has_target || (!fetched.exists() && add().is_ok_and(|output| output.status.success())) {
        return Ok("rustc".into());
    }
    let advice = format!("run `rustup target add {TARGET}`");
    from_conda_forge("rust", &format!("rust=1.96.0 rust-std-{TARGET}=1.96.0"), "rustc", &advice)
}

fn wasm_opt() -> Result<PathBuf> {
    let version = command("wasm-opt --version").output().ok().and_then(|output| {
        String::from_utf8(output.stdout).ok()?.split_whitespace().nth(2)?.parse::<u32>().ok()
    });
    if version >= Some(OLDEST_BINARYEN) {
        return Ok("wasm-opt".into());
    }
    let advice = format!("put wasm-opt from Binaryen {OLDEST_BINARYEN} or later on PATH");
    from_conda_forge("binaryen", "binaryen", "wasm-opt", &advice)
}

/// These stay off the search path, where they would hide the usual Rust.
fn toolchain(name: &str) -> PathBuf {
    target().join("toolchains").join(name)
}

fn from_conda_forge(name: &str, packages: &str, program: &str, advice: &str) -> Result<PathBuf> {
    let program = toolchain(name).join("bin").join(program);
    if !program.exists() {
        ensure!(is_installed("micromamba"), "{advice}, or install micromamba, and try again");
        let create = format!("micromamba create --yes --quiet --channel conda-forge {packages}");
        run(command(&create).arg("--prefix").arg(toolchain(name)))?;
    }
    Ok(program)
}
