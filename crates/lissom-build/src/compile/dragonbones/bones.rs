//! Reads bones and constraints, and puts them in an order in which they can be solved.

use lissom_format::skeleton::{Armature, Bone, Constraint};
use serde_json::Value;

use super::json::{self, Json, Names};
use super::unsupported;
use crate::Fault;

pub(super) struct Bones<'a> {
    names: Names<'a>,
    /// The index of each bone, by its position in the file.
    pub indices: Vec<u32>,
    /// In the armature's order.
    pub constraints: Vec<&'a Value>,
}

impl<'a> Bones<'a> {
    /// Gives an armature its bones, their channels at rest, and its constraints.
    pub fn read(raw: &'a Value, armature: &mut Armature) -> Result<Self, Fault> {
        let bones = raw.list("bone");
        let names = Names::of("bone", bones);
        let parent = |bone: &Value| {
            Some(bone.text("parent"))
                .filter(|name| !name.is_empty())
                .map(|name| names.find(name))
                .transpose()
        };
        let parents: Vec<_> = bones.iter().map(parent).collect::<Result<_, _>>()?;
        let mut needs: Vec<Vec<_>> = parents.iter().map(|parent| Vec::from_iter(*parent)).collect();
        let mut constraints = Vec::new();
        for ik in raw.list("ik") {
            // The editor leaves constraints behind when their bones are deleted.
            let (Some(bone), Some(target)) =
                (names.get(ik.text("bone")), names.get(ik.text("target")))
            else {
                continue;
            };
            let (root, tip) = match parents[bone].filter(|_| ik.number("chain", 0.0) > 0.0) {
                Some(parent) => (parent, Some(bone)),
                None => (bone, None),
            };
            needs[root].push(target);
            constraints.push((ik, root, tip, target));
        }

        let order = solving_order(&needs).map_err(|stuck| {
            let name = bones[stuck].text("name");
            Fault::damaged(format_args!(
                "bone `{name}` follows itself, through parents or IK targets"
            ))
        })?;
        let mut indices = vec![0; bones.len()];
        (0..).zip(&order).for_each(|(index, &position)| indices[position] = index);
        for position in order {
            let bone = &bones[position];
            if bone.text("type").eq_ignore_ascii_case("surface") || bone.number("type", 0.0) != 0.0
            {
                return Err(unsupported("a surface", bone));
            }
            if bone.number("alpha", 1.0) != 1.0 {
                return Err(unsupported("a bone's `alpha`", bone));
            }
            armature.rest.extend(json::channels(&bone["transform"]).map(|value| value as f32));
            armature.bones.push(Bone {
                name: bone.text("name").to_owned(),
                parent: parents[position].map(|parent| indices[parent]),
                length: bone.number("length", 0.0) as f32,
                inherits_position: bone.switch("inheritTranslation", true),
                inherits_rotation: bone.switch("inheritRotation", true),
                inherits_scale: bone.switch("inheritScale", true),
                inherits_reflection: bone.switch("inheritReflection", true),
            });
        }
        constraints.sort_by_key(|&(_, root, ..)| indices[root]);
        armature.constraints.extend(constraints.iter().map(|&(_, root, tip, target)| Constraint {
            root: indices[root],
            tip: tip.map(|tip| indices[tip]),
            target: indices[target],
        }));
        Ok(Self { names, indices, constraints: constraints.iter().map(|&(ik, ..)| ik).collect() })
    }

    pub fn get(&self, name: &str) -> Option<u32> {
        Some(self.indices[self.names.get(name)?])
    }

    pub fn find(&self, name: &str) -> Result<u32, Fault> {
        Ok(self.indices[self.names.find(name)?])
    }
}

/// Each item after those that it needs, or else one that needs itself.
fn solving_order(needs: &[Vec<usize>]) -> Result<Vec<usize>, usize> {
    let (mut order, mut done, mut entered) =
        (Vec::new(), vec![false; needs.len()], vec![false; needs.len()]);
    let mut stack: Vec<_> = (0..needs.len()).rev().map(|item| (item, false)).collect();
    while let Some((item, is_ready)) = stack.pop() {
        if is_ready {
            done[item] = true;
            order.push(item);
        } else if !std::mem::replace(&mut entered[item], true) {
            stack.push((item, true));
            stack.extend(needs[item].iter().map(|&need| (need, false)));
        } else if !done[item] {
            return Err(item);
        }
    }
    Ok(order)
}
