//! Puts the report's page together as one file that needs no network.

/// Tells a page of ours from a user's.
pub(super) const SIGNATURE: &str = r#"<meta name="generator" content="Lissom">"#;

macro_rules! scripts {
    ($($name:literal),*) => {
        concat!($(include_str!(concat!("page/", $name, ".js"))),*)
    };
}

/// The scripts share one scope, and `main` runs last.
const SCRIPT: &str = scripts!(
    "delivery",
    "dom",
    "duplicates",
    "files",
    "folders",
    "format",
    "grid",
    "lists",
    "notices",
    "squarify",
    "stage",
    "summary",
    "textures",
    "treemap",
    "viewer",
    "main"
);

pub(super) fn render(report_json: &str) -> String {
    include_str!("page/index.html")
        .replacen("/*STYLE*/", include_str!("page/style.css"), 1)
        .replacen("/*SCRIPT*/", SCRIPT, 1)
        // No file name can then close the script element.
        .replacen("/*REPORT*/", &report_json.replace('<', "\\u003c"), 1)
}

#[test]
fn the_page_holds_its_signature_and_every_script() {
    let page = render("{}");
    assert!(page.contains(SIGNATURE));
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/report/page")).unwrap()
    {
        let path = entry.unwrap().path();
        let is_script = path.extension().unwrap() == "js";
        assert!(!is_script || page.contains(&std::fs::read_to_string(&path).unwrap()), "{path:?}");
    }
}
