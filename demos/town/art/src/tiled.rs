//! Writes the plan as a Tiled map, with its two tilesets.

use std::fmt::Write;

use anyhow::Result;
use glam::{IVec2, Vec2, ivec2};

use crate::Folder;
use crate::brush::{CELL, Canvas};
use crate::ground::{self, BANK_SIDES, ROAD_SIDES};
use crate::plan::{Ground, Plan, SIDE, cells};
use crate::things::{Role, Thing};
use crate::waterside::CROWN;

const COLUMNS: u32 = 10;
const FIRST_THING: u32 = 1000;
const FLIPPED: u32 = 1 << 31;

pub fn write(folder: &Folder, plan: &Plan, things: &[Thing]) -> Result<()> {
    folder.text("ground.tsx", &ground_tileset(folder)?)?;
    folder.text("things.tsx", &thing_tileset(folder, things)?)?;

    let sides = |cell: IVec2, sides: &[IVec2], holds: fn(Ground) -> bool| {
        (0..)
            .zip(sides)
            .map(|(bit, &side)| u32::from(holds(plan.ground(cell + side))) << bit)
            .sum::<u32>()
    };
    let water = layer("water", true, |cell| {
        (plan.ground(cell) == Ground::Water).then(|| 1 + ground::WATER + ground::wash_tile(cell))
    });
    let land = layer("land", true, |cell| match plan.ground(cell) {
        Ground::Water => Some(sides(cell, &BANK_SIDES, |ground| ground != Ground::Water))
            .filter(|&banks| banks != 0)
            .map(|banks| 1 + ground::BANKS + banks),
        _ => Some(1 + ground::EARTH_WASH + ground::wash_tile(cell)),
    });
    let roads = layer("roads", true, |cell| {
        let joins = sides(cell, &ROAD_SIDES, |ground| ground == Ground::Road);
        (plan.ground(cell) == Ground::Road).then_some(1 + ground::ROADS + joins)
    });
    let plots = layer("plots", false, |cell| {
        plan.placed(cell)
            .map(|placed| FIRST_THING + placed.thing as u32 + FLIPPED * u32::from(placed.flipped))
    });
    let (start, [width, height]) = (plan.start.as_vec2() * CELL.y, CELL.to_array());
    let map = format!(
        r##"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.8" orientation="isometric" width="{SIDE}" height="{SIDE}" tilewidth="{width}" tileheight="{height}" backgroundcolor="#f4efe2">
<tileset firstgid="1" source="ground.tsx"/>
<tileset firstgid="{FIRST_THING}" source="things.tsx"/>
{water}<objectgroup name="reflections" draworder="index"/>
{land}{roads}{plots}<objectgroup name="afloat"/>
<objectgroup name="town"><object id="1" name="start" x="{}" y="{}"><point/></object></objectgroup>
<objectgroup name="air"/>
</map>
"##,
        start.x, start.y
    );
    folder.text("town.tmx", &map)
}

fn layer(name: &str, visible: bool, tile: impl Fn(IVec2) -> Option<u32>) -> String {
    let row = |y| {
        let tiles =
            cells(ivec2(0, y), ivec2(SIDE, y + 1)).map(|cell| tile(cell).unwrap_or(0).to_string());
        tiles.collect::<Vec<_>>().join(",")
    };
    let (visible, rows) = (u8::from(visible), (0..SIDE).map(row).collect::<Vec<_>>().join(",\n"));
    format!(
        "<layer name=\"{name}\" width=\"{SIDE}\" height=\"{SIDE}\" visible=\"{visible}\"><data encoding=\"csv\">\n{rows}\n</data></layer>\n"
    )
}

fn property(name: &str, kind: &str, value: impl std::fmt::Display) -> String {
    format!(r#"<property name="{name}" type="{kind}" value="{value}"/>"#)
}

fn point(name: &str, at: Vec2) -> String {
    property(&format!("{name}_x"), "float", at.x) + &property(&format!("{name}_y"), "float", at.y)
}

fn ground_tileset(folder: &Folder) -> Result<String> {
    let corner =
        |tile: u32| ivec2((tile % COLUMNS) as i32, (tile / COLUMNS) as i32) * CELL.as_ivec2();
    let size = ivec2(COLUMNS as i32, ground::COUNT.div_ceil(COLUMNS) as i32) * CELL.as_ivec2();
    let mut sheet = Canvas::new(size, [CELL.x as i32 / 2, 0], 0);
    (0..ground::COUNT).for_each(|tile| sheet.paste(&ground::tile(tile), corner(tile).as_vec2()));
    folder.picture("ground.png", &sheet)?;

    let [width, height] = CELL.to_array();
    let mut xml = format!(
        r#"<tileset name="ground" tilewidth="{width}" tileheight="{height}"><image source="ground.png"/>"#
    );
    for joins in 0..16 {
        let (id, joins) = (ground::ROADS + joins, property("joins", "int", joins));
        writeln!(xml, r#"<tile id="{id}" type="road"><properties>{joins}</properties></tile>"#)?;
    }
    Ok(xml + "</tileset>\n")
}

fn thing_tileset(folder: &Folder, things: &[Thing]) -> Result<String> {
    let mut xml =
        String::from(r#"<tileset name="things" tilewidth="440" tileheight="660" columns="0">"#);
    for (id, thing) in things.iter().enumerate() {
        let class = match thing.role {
            Role::House | Role::Hall | Role::Stall | Role::Pagoda | Role::Pavilion => "building",
            Role::Willow | Role::Tree => "tree",
            Role::Lotus => "lotus",
            Role::Boat => "boat",
            Role::Bridge => "bridge",
        };
        let path = format!("things/{}.png", thing.name);
        folder.picture(&path, &thing.picture)?;
        let mut properties =
            point("plot", thing.size.as_vec2()) + &point("origin", thing.picture.origin.as_vec2());
        for (part, picture) in [("reflection", &thing.reflection), ("front", &thing.front)] {
            let Some(picture) = picture else { continue };
            let path = format!("{part}s/{}.png", thing.name);
            folder.picture(&path, picture)?;
            properties += &(property(part, "file", path) + &point(part, picture.origin.as_vec2()));
        }
        properties.extend(thing.banner.map(|at| point("banner", at)));
        properties.extend((thing.role == Role::Bridge).then(|| property("crown", "float", CROWN)));
        writeln!(
            xml,
            r#"<tile id="{id}" type="{class}"><properties>{properties}</properties><image source="{path}"/></tile>"#
        )?;
    }
    Ok(xml + "</tileset>\n")
}
