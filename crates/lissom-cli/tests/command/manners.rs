//! What every subcommand owes a shell: help with examples, completions, pipes and Ctrl-C.

use crate::Desk;

const LISSOM: &str = env!("CARGO_BIN_EXE_lissom");
/// How the parser of arguments ends when it refuses them.
const USAGE_ERROR: Option<i32> = Some(2);

/// The indented lines below a heading of `--help`.
fn section(help: &str, heading: &str) -> Vec<String> {
    let lines = help.lines().skip_while(|line| *line != heading).skip(1);
    lines.map_while(|line| Some(line.strip_prefix("  ")?.to_owned())).collect()
}

fn subcommands() -> Vec<String> {
    let lines = section(&Desk::new().lissom("--help").1, "Commands:");
    let names = lines.iter().filter_map(|line| line.split(' ').next());
    names.filter(|name| !matches!(*name, "" | "help")).map(String::from).collect()
}

#[test]
fn every_subcommand_has_examples_that_it_accepts() {
    let names = subcommands();
    assert!(names.len() >= 14, "{names:?}");
    for name in names.iter().map(String::as_str).chain([""]) {
        let desk = Desk::new();
        let examples = section(&desk.lissom(format!("{name} --help").trim()).1, "Examples:");
        assert!(!examples.is_empty(), "`{name}` has no examples");
        for example in examples {
            let line = example.split(" >").next().unwrap().strip_prefix("lissom ").unwrap();
            assert!(line.starts_with(name), "{example}");
            // The desk is empty and its buckets are folders, so little is done beyond parsing.
            let ran = desk.command(LISSOM, &line.replace("s3://", "")).output().unwrap();
            let said = String::from_utf8_lossy(&ran.stderr);
            assert_ne!(ran.status.code(), USAGE_ERROR, "{example}:\n{said}");
            assert!(!said.contains("panicked"), "{example}:\n{said}");
        }
    }
}

#[test]
fn completions_know_every_subcommand_and_the_targets() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let (succeeded, script) = Desk::new().lissom(&format!("completions {shell}"));
        assert!(succeeded && script.contains("first-package"), "{shell}");
        assert!(subcommands().iter().all(|name| script.contains(name)), "{shell}");
    }
    #[cfg(target_os = "linux")]
    {
        let script = r#"source <("$0" completions bash)
            COMP_WORDS=(lissom build --target m) COMP_CWORD=3; _lissom lissom m --target
            echo "${COMPREPLY[@]}""#;
        let offered = Desk::new().command("bash", "-c").args([script, LISSOM]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&offered.stdout), "mobile minigame\n");
    }
}

#[test]
fn a_reader_that_has_gone_changes_no_outcome() {
    let desk = Desk::new();
    desk.write("game/damaged.json", "{");
    for (line, code) in [
        ("build game -o out", 0),
        ("build nowhere -o out", 1),
        ("check out --budget 0", 1),
        ("publish out --to site", 0),
        ("releases --to site --json", 0),
        ("completions bash", 0),
    ] {
        let (_, closed) = std::io::pipe().map(|(reader, writer)| (drop(reader), writer)).unwrap();
        let mut command = desk.command(LISSOM, line);
        command.stdout(closed.try_clone().unwrap()).stderr(closed);
        assert_eq!(command.status().unwrap().code(), Some(code), "{line}");
    }
}

#[test]
fn a_bandwidth_is_spelt_as_a_throttle_is() {
    let desk = Desk::new();
    desk.write("game/a.txt", "a");
    desk.write("trace.txt", "0ms a.txt");
    let build = "build game -o out --trace trace.txt --bandwidth";
    for rate in ["1.6", "1.6Mbit/s", "1.6mbps", "200kB/s", "3g"] {
        desk.expect(&format!("{build} {rate}"), true, &["at 1.6 Mbit/s"]);
        // The rate is taken, and only then is the folder missed.
        desk.expect(&format!("serve nowhere --throttle {rate}"), false, &["cannot read nowhere"]);
    }
    desk.expect(&format!("{build} 80ms"), false, &["give a rate"]);
    desk.expect(&format!("{build} fast"), false, &["200kB/s"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_recording_with_its_totals() {
    use std::io::{BufRead, BufReader, Read, Write};

    let desk = Desk::new();
    desk.write("game/a.txt", "a");
    let mut serve = desk.command(LISSOM, "serve game --port 0 --record trace.txt");
    let mut server = serve.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap);
    let first = lines.next().unwrap();
    let address = first.split_once("http://").unwrap().1.trim_end_matches('/');
    let mut player = std::net::TcpStream::connect(address).unwrap();
    write!(player, "GET /a.txt HTTP/1.0\r\nHost: {address}\r\n\r\n").unwrap();
    player.read_to_end(&mut Vec::new()).unwrap();

    desk.command("sh", "-c").arg(format!("kill -INT {}", server.id())).status().unwrap();
    let rest = lines.collect::<Vec<_>>().join("\n");
    assert!(server.wait().unwrap().success());
    assert!(rest.ends_with("for 1 request.\nRecorded 1 file in trace.txt."), "{rest}");
}
