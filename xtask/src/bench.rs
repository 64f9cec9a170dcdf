//! Prepares what a benchmark needs, and no more, then runs it.

use anyhow::{Context, Result};

use crate::shell::{cargo, run, target};
use crate::{lissom, network, npm, setup, town};

enum Need {
    /// The encoders as a library, which take minutes to compile.
    Encoders,
    /// What boots whole games.
    Engines,
    /// The `lissom` command, unless `LISSOM_BIN` names one.
    Command,
    /// The native loader.
    Loader,
    /// The npm package.
    Package,
    /// The town demo's site.
    Town,
    /// The network demo's scripts, and a software GL.
    Network,
    Chromium,
    /// A program, and the Debian package that holds it.
    Debian(&'static str, &'static str),
}
use Need::*;

const PNGQUANT: Need = Debian("pngquant", "pngquant");
const BENCHMARKS: &[(&str, &[Need])] = &[
    ("astc", &[Encoders]),
    ("games", &[Engines, Command, Chromium]),
    ("network", &[Package, Network, Chromium]),
    ("paths", &[Package]),
    ("render", &[Package, Chromium]),
    ("scale", &[Command, Package, Chromium]),
    ("screens", &[Command, Package, Chromium]),
    ("shrink", &[Encoders, Command, PNGQUANT]),
    ("skeletons", &[Command, Package, Chromium]),
    ("stream", &[Loader, Command, Package, Chromium]),
    ("systems", &[Package, Debian("soundstretch", "soundstretch")]),
    ("targets", &[Encoders, Command, PNGQUANT]),
    ("town", &[Town, Chromium]),
];

pub fn named(arguments: &[String]) -> Result<()> {
    let names: Vec<_> = BENCHMARKS.iter().map(|(name, _)| *name).collect();
    let (_, needs) = arguments
        .iter()
        .find_map(|argument| BENCHMARKS.iter().find(|(name, _)| name == argument))
        .with_context(|| format!("name a benchmark: {}", names.join(", ")))?;
    setup::node_modules()?;
    let mut build = cargo("build --release --package lissom-bench");
    for need in *needs {
        match need {
            Encoders => _ = build.args(["--features", "encoders"]),
            Loader => _ = build.args(["--features", "stream"]),
            Engines => _ = build.args(["--features", "engines"]),
            Command if std::env::var_os("LISSOM_BIN").is_some() => {}
            Command => _ = build.args(["--package", "lissom-cli"]),
            Package => npm::pack(&[])?,
            Town => town::build_site(&lissom::command()?)?,
            Network => setup::software_gl().and_then(|()| network::compile_page().map(drop))?,
            Chromium => setup::chromium()?,
            Debian(program, package) => setup::debian(&[(program, package)])?,
        }
    }
    run(&mut build)?;
    // Inputs are named from where the user stands.
    run(std::process::Command::new(target().join("release/lissom-bench")).args(arguments))
}
