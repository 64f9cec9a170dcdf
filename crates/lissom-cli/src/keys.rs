//! `lissom keys`: secrets go to a file, and only the public key is printed.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;
use lissom_format::release::SigningKey;
use lissom_net::{ENCRYPTION_KEY, Environment, SIGNING_KEY};

use crate::files;
use crate::terminal::say;

#[derive(Args)]
pub struct Keys {
    /// The file to make. Builds and publishing leave it out
    #[arg(default_value = ".env.lissom")]
    file: PathBuf,
    /// Make an encryption key too
    #[arg(long)]
    encrypt: bool,
    /// Make nothing, and print the public key of LISSOM_SIGNING_KEY
    #[arg(long, conflicts_with_all = ["file", "encrypt"])]
    public: bool,
}

pub fn run(Keys { file, encrypt, public }: &Keys) -> anyhow::Result<()> {
    if *public {
        let key: Option<SigningKey> = Environment::of_process().key(SIGNING_KEY)?;
        say(&key
            .with_context(|| format!("{SIGNING_KEY} is not set. `lissom keys` makes keys."))?
            .public_key()
            .to_string());
        return Ok(());
    }
    ensure!(
        !file.exists(),
        "{} exists already, and a lost key cannot be made again. Name another file.",
        file.display()
    );
    let seed = random_digits()?;
    let mut text = format!("{SIGNING_KEY}={seed}\n");
    if *encrypt {
        text += &format!("{ENCRYPTION_KEY}={}\n", random_digits()?);
    }
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    files::create(file, options, text.as_bytes())?;
    say(&format!("Wrote {}. Keep it out of version control, and keep a copy.", file.display()));
    say(&format!("The game's public key is {}", seed.parse::<SigningKey>()?.public_key()));
    Ok(())
}

fn random_digits() -> anyhow::Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)?;
    Ok(bytes.map(|byte| format!("{byte:02x}")).concat())
}
