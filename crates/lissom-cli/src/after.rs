//! The user's own command, once a release is live.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use lissom_format::release::{CDN_FOLDER, HEAD_PATH, PACKAGE_FOLDER};
use lissom_net::{ENCRYPTION_KEY, Environment, SIGNING_KEY};

/// Paths reach the command as variables, so that no name is ever read as shell code. The command
/// itself is never printed, as it may hold a token.
pub fn run(line: &str, out: &Path, sequence: u64, environment: &Environment) -> anyhow::Result<()> {
    let out = std::path::absolute(out)?;
    let is_app = out.join(CDN_FOLDER).join(HEAD_PATH).is_file();
    let failed = || format!("release {sequence} is live, but the `after` command failed");
    let mut child = shell(line)
        .env("LISSOM_PACKAGE", if is_app { out.join(PACKAGE_FOLDER) } else { out.clone() })
        .env("LISSOM_OUT", out)
        .env("LISSOM_RELEASE", sequence.to_string())
        .env_remove(SIGNING_KEY)
        .env_remove(ENCRYPTION_KEY)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .with_context(failed)?;
    let (output, errors) = child.stdout.take().zip(child.stderr.take()).expect("both are piped");
    std::thread::scope(|scope| {
        scope.spawn(|| relay(errors, io::stderr(), environment));
        relay(output, io::stdout(), environment);
    });
    let status = child.wait().with_context(failed)?;
    ensure!(status.success(), "{} ({status}). Publish again to run it again.", failed());
    Ok(())
}

#[cfg(not(windows))]
fn shell(line: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(line);
    shell
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    let mut shell = Command::new("cmd");
    std::os::windows::process::CommandExt::raw_arg(&mut shell, format!("/S /C \"{line}\""));
    shell
}

fn relay(from: impl Read, mut to: impl Write, environment: &Environment) {
    for line in BufReader::new(from).split(b'\n').map_while(Result::ok) {
        let _ = writeln!(to, "{}", environment.redact(&String::from_utf8_lossy(&line)));
    }
}
