//! Everything that stands on the map.

use glam::{IVec2, Vec2, ivec2, vec2};

use crate::brush::{Canvas, iso};
use crate::houses::{Gable, House, courtyard, stall};
use crate::palette::*;
use crate::waterside::{self, BANK, CANAL, HALF_DECK};
use crate::{landmarks, plants};

/// What a thing is to the planner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    House,
    Hall,
    Stall,
    Pagoda,
    Pavilion,
    Willow,
    Tree,
    Lotus,
    Boat,
    Bridge,
}

pub struct Thing {
    pub name: String,
    pub role: Role,
    /// Its plot, in cells.
    pub size: IVec2,
    /// With the middle of its plot at the origin.
    pub picture: Canvas,
    pub reflection: Option<Canvas>,
    /// The part that is in front of those who walk on it.
    pub front: Option<Canvas>,
    /// Where its banner hangs.
    pub banner: Option<Vec2>,
}

fn painted(seed: u64, paint: impl FnOnce(&mut Canvas)) -> Canvas {
    let mut canvas = Canvas::new([440, 660], [220, 540], seed);
    paint(&mut canvas);
    canvas.cropped()
}

struct Catalogue(Vec<Thing>);

impl Catalogue {
    fn add(&mut self, role: Role, size: [i32; 2], paint: impl FnOnce(&mut Canvas)) -> &mut Thing {
        let (size, picture) = (IVec2::from(size), painted(self.0.len() as u64, paint));
        let near = iso(size.x as f32 / 2.0 - 0.1, size.y as f32 / 2.0 - 0.1, -BANK);
        let waterline = |x: f32| match role {
            Role::Bridge => x / 2.0 + iso(HALF_DECK, HALF_DECK, -BANK).y,
            Role::Willow | Role::Tree => BANK,
            _ => near.y - (x - near.x).abs() / 2.0,
        };
        let is_mirrored = !matches!(role, Role::Lotus | Role::Boat | Role::Stall);
        let reflection = is_mirrored.then(|| waterside::reflection(&picture, waterline));
        let number = self.0.iter().filter(|thing| thing.role == role).count() + 1;
        let name = format!("{role:?}-{number}").to_lowercase();
        self.0.push_mut(Thing { name, role, size, picture, reflection, front: None, banner: None })
    }

    fn add_houses(&mut self) {
        use Gable::*;
        for (width, storeys, gable, is_shop) in [
            (2, 1, Plain, false),
            (2, 1, Stepped, false),
            (2, 2, Stepped, false),
            (2, 2, Plain, false),
            (2, 2, Hooded, false),
            (2, 2, Stepped, true),
            (2, 1, Plain, true),
            (3, 1, Plain, false),
            (3, 2, Stepped, false),
            (3, 2, Plain, true),
            (3, 1, Hooded, true),
        ] {
            let half = vec2(width as f32 / 2.0 - 0.12, 0.84);
            let has_banner = is_shop && storeys > 1;
            let (foot, head) = (iso(-half.x + 0.05, 0.95, 40.0), iso(-half.x + 0.05, 1.2, 112.0));
            let thing = self.add(Role::House, [width, 2], |canvas| {
                House { half, storeys, gable, is_shop }.paint(canvas);
                if has_banner {
                    canvas.stroke(&[foot, head, head - vec2(15.0, 1.0)], 2.0, DARK_TIMBER, 1.2);
                }
            });
            thing.banner = has_banner.then_some(head - vec2(9.0, 0.0));
        }
        for (storeys, gable, colours) in
            [(2, Stepped, [BLOSSOM, ROUGE]), (1, Plain, [SPRING, PINE])]
        {
            let tree = painted(storeys.into(), |canvas| {
                plants::tree(canvas, 92.0, colours, vec2(2.3, 1.9))
            });
            let house = House { half: vec2(1.38, 0.68), storeys, gable, is_shop: false };
            self.add(Role::House, [3, 3], |canvas| courtyard(canvas, house, &tree));
        }
        self.add(Role::Hall, [3, 3], landmarks::hall);
    }
}

pub fn all() -> Vec<Thing> {
    let mut all = Catalogue(Vec::new());
    all.add_houses();
    all.add(Role::Pagoda, [3, 3], landmarks::pagoda);
    all.add(Role::Pavilion, [2, 2], landmarks::pavilion);
    for cloth in [INDIGO, STRAW, VERMILION] {
        all.add(Role::Stall, [1, 1], |canvas| stall(canvas, cloth));
    }
    for height in [150.0, 128.0, 166.0] {
        all.add(Role::Willow, [1, 1], |canvas| plants::willow(canvas, height));
    }
    for (height, colours, leaf) in [
        (112.0, [BLOSSOM, ROUGE], vec2(2.2, 2.0)),
        (96.0, [BLOSSOM.lerp(WHITEWASH, 0.4), ROUGE], vec2(2.2, 2.0)),
        (140.0, [MOSS.lerp(DEPTHS, 0.5), PINE * 0.85], vec2(3.8, 2.0)),
        (120.0, [SPRING, WILLOW.lerp(PINE, 0.6)], vec2(3.2, 2.1)),
        (116.0, [GAMBOGE.lerp(PAPER, 0.2), GAMBOGE.lerp(VERMILION, 0.5)], vec2(2.6, 2.1)),
    ] {
        all.add(Role::Tree, [1, 1], |canvas| plants::tree(canvas, height, colours, leaf));
    }
    all.add(Role::Tree, [1, 1], plants::bamboo);
    (0..2).for_each(|_| _ = all.add(Role::Lotus, [1, 1], plants::lotus));
    for (awning, coat) in [(Some(INK), INDIGO), (Some(STRAW * 0.85), SLATE), (None, VERMILION)] {
        all.add(Role::Boat, [1, 1], |canvas| waterside::boat(canvas, awning, coat));
    }
    let bridge = all.add(Role::Bridge, ivec2(CANAL + 2, 1).into(), waterside::bridge);
    bridge.front = Some(painted(0, |canvas| waterside::parapet(canvas, HALF_DECK)));
    all.0
}
