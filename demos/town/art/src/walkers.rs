//! The townsfolk, as a DragonBones skeleton with a skin for each kind. They face right.

use anyhow::Result;
use glam::{Vec2, Vec3, vec2};
use serde_json::{Value, json};

use crate::Folder;
use crate::brush::{Canvas, arc, oval};
use crate::palette::*;

/// Each bone, its parent, and where it is from the feet. Each but the root holds a slot of its name.
const BONES: [(&str, &str, Vec2); 7] = [
    ("root", "", Vec2::ZERO),
    ("far_leg", "root", vec2(0.0, -13.0)),
    ("near_leg", "root", vec2(0.0, -13.0)),
    ("body", "root", vec2(0.0, -14.0)),
    ("head", "body", vec2(0.5, -27.0)),
    ("load", "body", vec2(1.0, -25.0)),
    ("arm", "body", vec2(0.0, -25.0)),
];
/// From the feet to the middle of every part's picture.
const MIDDLE: Vec2 = vec2(0.0, -24.0);

#[derive(Clone, Copy, PartialEq)]
enum Load {
    Bundle,
    Parasol(Vec3),
    Baskets,
}

/// Each skin's name, its robe, whether it has a straw hat, and what it carries.
const SKINS: [(&str, Vec3, bool, Load); 7] = [
    ("default", INDIGO, true, Load::Bundle),
    ("bride", WHITEWASH, false, Load::Parasol(VERMILION)),
    ("dancer", ROUGE, false, Load::Bundle),
    ("doctor", PINE, false, Load::Parasol(GAMBOGE)),
    ("farmer", TIMBER, true, Load::Baskets),
    ("merchant", VERMILION, false, Load::Bundle),
    ("scholar", DEPTHS, false, Load::Parasol(BLOSSOM)),
];

fn paint(canvas: &mut Canvas, part: &str, robe: Vec3, has_hat: bool, load: Load) {
    let outlined = |canvas: &mut Canvas, shape: &[Vec2], colour: Vec3| {
        canvas.wash(shape, [colour, colour * 0.85], 1.0);
        canvas.stroke(&[shape, &shape[..1]].concat(), 1.0, INK, 0.65);
    };
    match (part, load) {
        ("far_leg" | "near_leg", _) => {
            canvas.taper(
                &[vec2(0.0, -13.0), vec2(0.0, -1.0), vec2(2.5, -0.5)],
                [3.6, 2.2],
                INK,
                1.3,
            );
        }
        ("body", _) => {
            let hem = if has_hat { -10.0 } else { -5.0 };
            let back = arc(vec2(-2.5, -27.5), vec2(-5.0, -22.0), vec2(-6.0, hem));
            outlined(
                canvas,
                &[back, arc(vec2(5.0, hem), vec2(4.0, -22.0), vec2(2.5, -27.5))].concat(),
                robe,
            );
            canvas.stroke(&[vec2(-4.0, -17.5), vec2(4.0, -17.5)], 2.0, INK, 0.8);
        }
        ("head", _) => {
            canvas.dab(vec2(0.0, -31.5), vec2(3.8, 3.8), INK, 1.0);
            canvas.dab(vec2(1.6, -30.2), vec2(2.6, 2.9), SKIN, 1.0);
            canvas.dab(vec2(-1.5, -35.5), vec2(2.0, 2.0), INK, 1.0);
            if has_hat {
                outlined(canvas, &[vec2(-8.5, -31.5), vec2(0.5, -38.5), vec2(9.5, -31.5)], STRAW);
            }
        }
        ("arm", _) => outlined(
            canvas,
            &[vec2(-1.5, -25.5), vec2(1.8, -25.5), vec2(3.2, -16.0), vec2(-2.2, -14.5)],
            robe,
        ),
        (_, Load::Bundle) => outlined(canvas, &oval(vec2(-6.0, -21.5), vec2(3.2, 3.8)), STONE),
        (_, Load::Parasol(paper)) => {
            canvas.line(&[vec2(4.0, -18.0), vec2(-1.0, -47.0)], 0.9);
            let (left, right) = (vec2(-13.5, -36.5), vec2(12.5, -41.0));
            let rim = arc(right, vec2(0.0, -34.0), left);
            outlined(canvas, &[arc(left, vec2(-2.0, -51.0), right), rim.clone()].concat(), paper);
            rim.iter()
                .step_by(2)
                .for_each(|&rib| canvas.stroke(&[vec2(-1.0, -44.5), rib], 0.7, INK, 0.35));
        }
        (_, Load::Baskets) => {
            canvas.stroke(
                &arc(vec2(-14.0, -24.0), vec2(0.0, -29.0), vec2(14.0, -24.0)),
                1.5,
                DARK_TIMBER,
                1.2,
            );
            for x in [-13.0, 13.0] {
                canvas.line(&[vec2(x - 3.5, -12.0), vec2(x, -24.0), vec2(x + 3.5, -12.0)], 0.55);
                canvas.dab(vec2(x, -12.5), vec2(4.0, 2.4), WILLOW, 1.0);
                outlined(
                    canvas,
                    &arc(vec2(x - 4.5, -12.0), vec2(x, -1.0), vec2(x + 4.5, -12.0)),
                    STRAW,
                );
            }
        }
    }
}

/// A bone's track, which swings to and fro `times` in an animation of `frames`.
fn swing(bone: &str, track: &str, key: &str, by: f32, times: usize, frames: usize) -> Value {
    let frame = |at: usize| {
        let duration = if at == 2 * times { 0 } else { frames / times / 2 };
        json!({ "duration": duration, "curve": [0.4, 0, 0.6, 1], key: if at.is_multiple_of(2) { by } else { -by } })
    };
    json!({ "name": bone, track: (0..=2 * times).map(frame).collect::<Vec<_>>() })
}

pub fn write(folder: &Folder) -> Result<()> {
    let offset = |at: Vec2| json!({ "x": at.x, "y": at.y });
    let mut skins = Vec::new();
    for (skin, robe, has_hat, load) in SKINS {
        let mut slots = Vec::new();
        for (part, _, at) in &BONES[1..] {
            let (mut canvas, name) = (Canvas::new([40, 56], [20, 52], 0), format!("{skin}-{part}"));
            paint(&mut canvas, part, robe, has_hat, load);
            folder.picture(&format!("walker_texture/{name}.png"), &canvas)?;
            slots.push(json!({ "name": part, "display": [{ "name": name, "transform": offset(MIDDLE - at) }] }));
        }
        skins.push(json!({ "name": skin, "slot": slots }));
    }
    let bone = |&(name, parent, at): &(&str, &str, Vec2)| match BONES
        .iter()
        .find(|bone| bone.0 == parent)
    {
        Some(above) => json!({ "name": name, "parent": parent, "transform": offset(at - above.2) }),
        None => json!({ "name": name }),
    };
    let turn = |bone, degrees, frames| swing(bone, "rotateFrame", "rotate", degrees, 1, frames);
    let walk = [
        turn("far_leg", 26.0, 20),
        turn("near_leg", -26.0, 20),
        turn("arm", 24.0, 20),
        turn("load", 3.0, 20),
        swing("body", "translateFrame", "y", 0.7, 2, 20),
    ];
    let idle = [turn("head", 7.0, 48), turn("load", -2.0, 48), turn("arm", 5.0, 48)];
    let armature = json!({
        "type": "Armature",
        "name": "walker",
        "frameRate": 24,
        "bone": BONES.iter().map(bone).collect::<Vec<_>>(),
        "slot": BONES[1..].iter().map(|(name, ..)| json!({ "name": name, "parent": name })).collect::<Vec<_>>(),
        "skin": skins,
        "animation": [
            { "name": "walk", "duration": 20, "playTimes": 0, "bone": walk },
            { "name": "idle", "duration": 48, "playTimes": 0, "bone": idle },
        ],
    });
    let skeleton = json!({
        "name": "walker", "version": "5.5", "compatibleVersion": "5.5", "frameRate": 24, "armature": [armature],
    });
    folder.text("walker_ske.json", &format!("{skeleton:#}"))
}
