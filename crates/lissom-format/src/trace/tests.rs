use super::{Error, Trace, Use};

const GAME: [&str; 6] =
    ["index.html", "art/café 1.png", "art/ui/a.png", "art/ui/b.png", "icon.png", "01 intro.ogg"];
/// As version 1 was first written. It must always open.
const FROZEN: &str = "# lissom trace 1\n      0ms  index.html\n   1250ms  art/café 1.png\n           01%20intro.ogg\n";

fn trace(uses: &[(&str, Option<u32>)]) -> Trace {
    Trace { uses: uses.iter().map(|&(path, at_ms)| Use { path: path.into(), at_ms }).collect() }
}

fn resolved(bytes: &[u8]) -> (Vec<String>, Vec<String>) {
    let (found, missing) = Trace::parse(bytes).unwrap().resolve(GAME);
    (found.uses.into_iter().map(|used| used.path).collect(), missing)
}

#[test]
fn the_first_version_opens_and_so_does_what_a_killed_recording_left() {
    let whole =
        trace(&[("index.html", Some(0)), ("art/café 1.png", Some(1250)), ("01 intro.ogg", None)]);
    assert_eq!(Trace::parse(FROZEN.as_bytes()).unwrap(), whole);
    assert_eq!(whole.to_text(), FROZEN);
    for len in 0..FROZEN.len() {
        match Trace::parse(&FROZEN.as_bytes()[..len]) {
            Ok(cut) => assert!(whole.uses.starts_with(&cut.uses[..cut.uses.len().max(1) - 1])),
            Err(error) => assert!(matches!(error, Error::NotText(3) | Error::Empty)),
        }
    }
}

#[test]
fn any_name_survives_writing() {
    let names =
        ["#1", "5s a", "- a", " a ", "a\nb", "a\\b", "50%20", "'a'", "\"a\"", "a,", "a\tb", "图"];
    for at_ms in [None, Some(u32::MAX)] {
        let written = trace(&names.map(|name| (name, at_ms)));
        assert_eq!(Trace::parse(written.to_text().as_bytes()).unwrap(), written);
    }
}

#[test]
fn a_list_reads_the_same_however_it_was_typed_or_saved() {
    let clean = "index.html\nart/café 1.png\n01 intro.ogg\n";
    let each = |dress: fn(&str) -> String| clean.lines().map(dress).collect::<String>().into();
    let lists: [Vec<u8>; 14] = [
        clean.into(),
        format!("\u{feff}# Level one\r\n\r\n{}", clean.replace('\n', " \t\r\n")).into(),
        clean.replace('\n', "\r").into(),
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        clean.replace('é', "e\u{301}").to_uppercase().into(),
        clean.repeat(2).into(),
        each(|line| format!("./{line}\n")),
        each(|line| format!("- /{line}\n")),
        each(|line| format!("  \"{line}\",\n")),
        each(|line| format!("{line}  # needed\n")),
        each(|line| format!("1,5s\t{line}\n")),
        each(|line| format!("games/mine/{line}\n")),
        each(|line| format!("\"C:\\My Game\\{}\"\n", line.replace('/', "\\"))),
        each(|line| format!("http://localhost:8080/play/{}?v=2\n", line.replace(' ', "%20"))),
    ];
    for list in lists {
        let (found, missing) = resolved(&list);
        assert_eq!(found, Vec::from_iter(clean.lines()), "{}", String::from_utf8_lossy(&list));
        assert!(missing.is_empty());
    }
}

#[test]
fn a_folder_stands_for_its_files_and_what_has_gone_is_reported() {
    let (found, missing) = resolved(b"art/ui/b.png\nold/icon.png\nart/ui/\ngone.png");
    assert_eq!(found, ["art/ui/b.png", "art/ui/a.png"]);
    assert_eq!(missing, ["old/icon.png", "gone.png"]);
    let (found, missing) = trace(&[("a", None), ("Ab", None)]).resolve(["A", "a", "ab", "AB"]);
    assert_eq!((found, missing), (trace(&[("a", None)]), vec!["Ab".to_owned()]));
}

#[test]
fn what_is_no_list_is_refused() {
    assert_eq!(Trace::parse(b"# lissom trace 1\n\n"), Err(Error::Empty));
    assert_eq!(Trace::parse(b"a.png\ncaf\xe9.png"), Err(Error::NotText(2)));
    assert_eq!(Trace::parse(b"# lissom trace 2\n"), Err(Error::TooNew(2)));
    assert_eq!(Trace::parse(b"12\ta.png"), Err(Error::Columns(1)));
    assert_eq!(Trace::parse(b"{\\rtf1 a.png}"), Err(Error::NotAList("rich text")));
}

#[test]
fn a_merge_has_each_file_as_early_as_any_trace_needs_it() {
    let slow = trace(&[("a", Some(0)), ("b", Some(50)), ("c", Some(900))]);
    let quick = trace(&[("a", Some(0)), ("c", Some(20)), ("d", Some(70))]);
    let typed = trace(&[("b", None), ("e", None)]);
    assert_eq!(
        Trace::merge(&[slow, quick, typed]),
        trace(&[("a", Some(0)), ("c", Some(20)), ("b", Some(50)), ("e", None), ("d", Some(70))])
    );
    let moved = [trace(&[("late", Some(900)), ("typed", None), ("early", Some(5))])];
    assert_eq!(Trace::merge(&moved), moved[0]);
}
