//! Small maps that between them use every orientation and every feature that is drawn.

use std::io::Cursor;

use image::{ImageFormat, Rgba, RgbaImage};

pub fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let picture = RgbaImage::from_fn(width, height, |x, y| Rgba(pixel(x, y)));
    picture.write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

/// Four tiles of 32×24 with a margin of 1 and a spacing of 2. No flip or turn leaves one as it was.
fn sheet() -> Vec<u8> {
    png(68, 52, |x, y| {
        let (column, row) = (x.wrapping_sub(1) / 34, y.wrapping_sub(1) / 26);
        match (x.wrapping_sub(1) % 34, y.wrapping_sub(1) % 26) {
            (x @ ..32, y @ ..24) if column < 2 && row < 2 => {
                [x * 7, y * 9, 40 + 60 * (column + 2 * row), 255].map(|value| value as u8)
            }
            _ => [0, 255, 0, 255],
        }
    })
}

const TILESETS: &str = r#"
<tileset firstgid="1" name="sheet" tilewidth="32" tileheight="24" margin="1" spacing="2">
 <image source="sheet.png" width="68" height="52"/>
 <tile id="3"><animation><frame tileid="3" duration="100"/><frame tileid="0" duration="150"/>
  <frame tileid="1" duration="70"/></animation></tile>
</tileset>
<tileset firstgid="5" source="tall.tsx"/>"#;

const TALL: &str = r#"<tileset name="tall" tilewidth="20" tileheight="44" objectalignment="right">
<tileoffset x="-3" y="5"/><image source="keyed.png" trans="ff00ff" width="20" height="44"/></tileset>"#;

/// A map of 7×6 cells, with random tiles that have any of the `flags`.
fn map(grid: &str, flags: u32, more: &str) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(5);
    let mut layer = |attributes: &str, empty: u32| {
        let mut tile = |_| match random.u32(..5 + empty) {
            id @ ..5 => ((id + 1) | (random.u32(..) & flags)).to_string(),
            _ => "0".into(),
        };
        let cells = (0..42).map(&mut tile).collect::<Vec<_>>().join(",");
        format!(
            r#"<layer {attributes} width="7" height="6"><data encoding="csv">{cells}</data></layer>"#
        )
    };
    let (ground, over) = (layer(r#"name="ground""#, 1), layer(r#"name="over" offsetx="3""#, 12));
    let hidden = layer(r#"name="hidden" visible="0""#, 0);
    let group = r##"name="group" offsetx="2" offsety="4" opacity="0.75" tintcolor="#ffc080""##;
    format!(
        r#"<map {grid} width="7" height="6">{TILESETS}{ground}<group {group}>{over}</group>{hidden}{more}</map>"#
    )
    .into()
}

pub fn game() -> Vec<(String, Vec<u8>)> {
    const FLIPS: u32 = 0b111 << 29;
    let keyed = |x: u32, y: u32| match x + y {
        ..12 => [255, 0, 255, 255],
        _ => [200, x as u8 * 12, y as u8 * 5, 255],
    };
    let mut files = vec![
        ("sheet.png".into(), sheet()),
        ("keyed.png".into(), png(20, 44, keyed)),
        ("tall.tsx".into(), TALL.into()),
    ];
    let mut add = |name: String, grid: &str, flags: u32, more: &str| {
        files.push((name + ".tmx", map(grid, flags, more)));
    };
    let sized = |grid: &str| format!(r#"{grid} tilewidth="32" tileheight="24""#);
    for order in ["right-down", "left-up"] {
        let grid = sized(&format!(r#"orientation="orthogonal" renderorder="{order}""#));
        add(format!("orthogonal-{order}"), &grid, FLIPS, "");
    }
    let objects = r#"<objectgroup name="things" offsety="2" draworder="index">
        <object id="1" gid="2147483649" x="48" y="72" width="32" height="24"/>
        <object id="2" gid="1073741829" x="72" y="72" width="20" height="44"/>
        <object id="3" gid="4" x="96" y="48"/>
        <object id="4" gid="2" x="24" y="24" visible="0"/></objectgroup>
        <imagelayer name="picture" offsetx="4" offsety="3" opacity="0.5"><image source="keyed.png"/></imagelayer>"#;
    for orientation in ["orthogonal", "isometric"] {
        add(orientation.into(), &sized(&format!(r#"orientation="{orientation}""#)), FLIPS, objects);
    }
    for (axis, index) in [("x", "odd"), ("x", "even"), ("y", "odd"), ("y", "even")] {
        let stagger = format!(r#"staggeraxis="{axis}" staggerindex="{index}""#);
        let staggered = sized(&format!(r#"orientation="staggered" {stagger}"#));
        let hexagonal = sized(&format!(r#"orientation="hexagonal" hexsidelength="10" {stagger}"#));
        add(format!("staggered-{axis}-{index}"), &staggered, FLIPS, "");
        add(format!("hexagonal-{axis}-{index}"), &hexagonal, 0b11 << 30, "");
        if (axis, index) == ("x", "odd") {
            add("turned".into(), &hexagonal, 0b1111 << 28, "");
        }
    }
    files
}
