//! Tables of red dots, as designers save them.

use std::io::{Cursor, Write};

use lissom::reddot::{Format, RefreshType, Row, Table, UpdateType};
use lissom_build::Target;
use lissom_build::compile::{compile_among, reddot};

use crate::game::{Game, assert_mentions, public_data};

const HEADER: &str = "id,name,parent,update_type,refresh_type,function_id,priority,show_type\n";
const ROWS: &str = "\
1000,主城界面的入口,,0,0,0,0,-1
1001,每日免费的礼包,1000,1,2,7,5,3
1002,英雄可以升级了,1000|1001,0,3,0,0,0
";

fn expected() -> Table {
    let named = |id, name: &str, show: &str| Row {
        name: name.into(),
        show_type: show.into(),
        ..Row::new(id)
    };
    let gift = Row {
        update_type: UpdateType::Server,
        refresh_type: RefreshType::Day,
        function_id: "7".into(),
        priority: 5,
        ..named(1001, "每日免费的礼包", "3").under(1000)
    };
    let hero = Row { refresh_type: RefreshType::Week, ..named(1002, "英雄可以升级了", "") };
    Table::from_iter([named(1000, "主城界面的入口", "-1"), gift, hero.under(1000).under(1001)])
}

/// An xlsx file with sheets of these names, whose cells are those of unquoted CSV.
pub fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |path: &str, xml: String| {
        archive.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    };
    let (mut listed, mut links) = (String::new(), String::new());
    for (at, (name, csv)) in sheets.iter().enumerate() {
        listed += &format!(r#"<sheet name="{name}" sheetId="{at}" r:id="r{at}"/>"#);
        links += &format!(
            r#"<Relationship Id="r{at}" Type="{TYPES}/worksheet" Target="worksheets/{at}.xml"/>"#
        );
        let cell = |text: &str| match text.parse::<f64>() {
            Ok(number) => format!("<c><v>{number:?}</v></c>"),
            Err(_) => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
        };
        let row =
            |line: &str| format!("<row>{}</row>", line.split(',').map(cell).collect::<String>());
        let rows: String = csv.lines().map(row).collect();
        add(
            &format!("xl/worksheets/{at}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        );
    }
    let root =
        format!(r#"<Relationship Id="r" Type="{TYPES}/officeDocument" Target="xl/workbook.xml"/>"#);
    add("_rels/.rels", format!("<Relationships>{root}</Relationships>"));
    add(
        "xl/workbook.xml",
        format!(r#"<workbook xmlns:r="{TYPES}"><sheets>{listed}</sheets></workbook>"#),
    );
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>"));
    archive.finish().unwrap().into_inner()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    reddot::read(bytes.as_ref()).unwrap_err().to_string()
}

#[test]
fn every_way_of_saving_a_table_gives_the_same() {
    let clean = format!("{HEADER}{ROWS}");
    let indented: String = ROWS.lines().map(|line| format!(",{line}\n")).collect();
    let types = "int,string,int,int,int,int,int,int\n";
    let described = "编号,注释,上级,谁来判断,何时刷新,功能,顺序,样式\n";
    let texts = [
        clean.replace('\n', "\r"),
        format!("\u{feff}sep=;\r\n{}", clean.replace(',', ";").replace('\n', "\r\n")),
        format!(
            "Red dots, by Mei\n\n{HEADER}{types}{described}cs,c,cs,cs,cs,cs,s,c\n,,,\n{ROWS}\nEnd of table\n"
        ),
        format!(
            "##var,{}##type,{types}##,{described}{indented}##,1003,Old,1000\n",
            HEADER.replace("parent", "parent#sep=|")
        ),
        format!("ID,Name,Parent ID,UpdateType,refresh type,FunctionID,PRIORITY,Show-Type\n{ROWS}"),
        format!(
            "{HEADER}1000,主城界面的入口,-1,Client,LIVE,none,,−1\n// Shop\n\
             \"1,001\",每日免费的礼包,1000.0,server,Daily,７,5.00,New\n{HEADER}\
             1002 , 英雄可以升级了,\"[1000, 1001]\",,week,-,,red dot"
        ),
    ];
    let utf16 = "\u{feff}"
        .encode_utf16()
        .chain(clean.replace(',', "\t").encode_utf16().collect::<Vec<_>>());
    let (first, rest) = ROWS.split_once('\n').unwrap();
    let binary = [
        encoding_rs::GBK.encode(&clean).0.into_owned(),
        utf16.flat_map(u16::to_le_bytes).collect(),
        workbook(&[
            ("Menus", "id,parent\n1,\n"),
            ("Main", &format!("Red dots\n\n{HEADER}{types}{first}")),
            ("#Backup", &clean),
            ("More", &format!("{HEADER}{rest}")),
        ]),
    ];
    for (nth, bytes) in texts.map(String::into_bytes).into_iter().chain(binary).enumerate() {
        assert_eq!(reddot::read(&bytes), Ok(expected()), "{nth}");
    }
}

#[test]
fn words_can_be_ids() {
    let table =
        reddot::read(b"id,parent,keyed\nstring,string,bool\nMenu,,\nhero,menu,yes\nsolo,,\n---")
            .unwrap();
    let hero = Row { keyed: true, ..Row::new("hero").under("Menu") };
    assert_eq!(table.rows, [Row::new("Menu"), hero, Row::new("solo")]);
}

#[test]
fn mistakes_are_listed_with_their_rows() {
    let rows = "1,\"Two\nlines\",\n\n2,,3\n3,,2\n1,,\n4,,9\n5,,1,0,hourly\n,,1\n6,,#REF!\n";
    assert_mentions(
        &refusal(format!("{HEADER}{rows}")),
        &[
            "row 4: its parents form a cycle: 2 → 3 → 2.",
            "row 6: the id 1 is a duplicate of row 2.",
            "row 7: 4 has the parent 9, but no row has that id.",
            "row 8: its refresh_type is hourly. Write 0 or live,",
            "row 9: its id is empty",
            "row 10: its parent shows as #REF!.",
        ],
    );
    for (bytes, part) in [
        (workbook(&[("Dots", "\nid,parent\n1,2")]), "row 3 of Dots: 1 has the parent 2"),
        (
            b"id,parent,refesh_type\n1,,2".into(),
            "row 1: it has the column refesh_type. Is that refresh_type?",
        ),
        (b"id,parent,Parent\n1,,".into(), "the column parent twice"),
        (b"id,parent,refresh_type\nsolo,,dialy\nmenu,,".into(), "row 2: its refresh_type is dialy"),
        (b"id;parent;priority\n1\n2\n3;1;2;5".into(), "row 4: it has more cells than the header"),
        (
            b"id,parent,name\n1,,\"Menu\n2,1,Mail\n".into(),
            "row 2: a quotation mark is never closed",
        ),
        (b"id,parent\n1.2E+11,".into(), "row 2: its id shows as 1.2E+11"),
        (HEADER.into(), "no rows"),
        (Vec::new(), "names the columns id and parent"),
    ] {
        assert_mentions(&refusal(bytes), &[part]);
    }
}

#[test]
fn a_damaged_workbook_is_a_fault() {
    let whole = workbook(&[("Dots", &format!("{HEADER}{ROWS}"))]);
    assert!((0..whole.len()).step_by(7).all(|length| reddot::read(&whole[..length]).is_err()));
    for at in (0..whole.len()).step_by(3) {
        let mut flipped = whole.clone();
        flipped[at] ^= 0x10;
        assert!(reddot::read(&flipped).ok().is_none_or(|table| table == expected()), "byte {at}");
    }
}

#[test]
fn a_target_compiles_red_dots_and_leaves_other_tables_alone() {
    let menus = b"id,parent,function_id,show_type\n1,9,7,2\n";
    let game = Game::new([
        ("badges.xlsx", workbook(&[("Dots", &format!("{HEADER}{ROWS}"))])),
        ("RedDot.csv", b"id,parent\n1,\n".into()),
        ("wrong.csv", format!("{HEADER}1,,2").into()),
        ("menus.csv", menus.into()),
        ("reddot_rewards.csv", b"id,gold\n1,5\n".into()),
        ("broken.xlsx", b"PK not really".into()),
    ])
    .target(Target::Web);
    let (report, manifest) = (game.build(), game.manifest());
    assert_eq!(Vec::from_iter(manifest.compiled.keys()), ["RedDot.csv", "badges.xlsx"]);
    let compiled = game.output(&manifest.compiled["badges.xlsx"].stored.file);
    assert_eq!(Table::from_bytes(&compiled), Ok(expected()));
    assert_eq!(game.output(&manifest.files["menus.csv"].file), menus);
    assert_eq!(report.warnings.len(), 1);
    assert_mentions(&format!("{:?}", report.warnings), &["wrong.csv", "row 2: 1 has the parent 2"]);
}

#[test]
fn lubans_own_tables_are_read_and_none_is_taken_for_red_dots() {
    let Some(folder) = public_data("tables") else { return };
    for file in std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()) {
        let (name, bytes) = (file.to_str().unwrap(), std::fs::read(&file).unwrap());
        assert_mentions(
            &compile_among(name, &[(name, &bytes)]).unwrap_err().to_string(),
            &["no kind"],
        );
        assert_mentions(&refusal(&bytes), &["names the columns id and parent"]);
        if name.ends_with("ansi.csv") || name.ends_with("gb2312.csv") {
            let with_parents = [b"##,id,name,parent", &bytes["##,id,name".len()..]].concat();
            assert_eq!(reddot::read(&with_parents).unwrap().rows[0].name, "测试编码");
        }
    }
}
