//! The 3D world. Colours cross as 0xRRGGBBAA.

use lissom::world::{
    Detail, Eye, Geometry, Glow, Halo, Link, Mat4, Material, Object, Quat, Ray, Settings, StandIn,
    Surface, Vec3, Viewer, shapes,
};
use lissom_format::compiled::Format;
use lissom_format::model::Model;
use wasm_bindgen::prelude::*;

use super::{Stage, handle, optional, to_number};
use crate::Result;

/// What an object has, as up to four numbers.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Trait {
    Position,
    Rotation,
    Scale,
    Colour,
    Visible,
    Mesh,
    Material,
    Index,
}

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Thing {
    Object,
    Link,
    Mesh,
    Material,
}

/// A compiled model that has been read.
#[wasm_bindgen]
pub struct ModelFile(Model);

#[wasm_bindgen]
impl ModelFile {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8]) -> Result<Self> {
        Ok(Self(Model::from_bytes(bytes)?))
    }

    /// The logical paths of its images, in the order that they are asked for.
    pub fn images(&self) -> Vec<String> {
        self.0.materials.iter().filter_map(|material| material.image.clone()).collect()
    }

    pub fn names(&self) -> Vec<String> {
        self.0.parts.iter().map(|part| part.name.clone()).collect()
    }
}

/// Copies numbers into vectors, whose alignment theirs may not suit.
fn grouped<T: bytemuck::Pod>(numbers: &[impl bytemuck::Pod]) -> Result<Vec<T>> {
    let bytes: &[u8] = bytemuck::cast_slice(numbers);
    if !bytes.len().is_multiple_of(size_of::<T>()) {
        Err(lissom::Error::Invalid("A list of coordinates stops in the middle of a point."))?;
    }
    Ok(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
}

fn one<T: bytemuck::Pod>(numbers: &[f32]) -> Result<T> {
    let wrong = lissom::Error::Invalid("A point has 3 numbers, and a rotation 4.");
    Ok(bytemuck::try_pod_read_unaligned(bytemuck::cast_slice(numbers)).or(Err(wrong))?)
}

#[wasm_bindgen]
impl Stage {
    pub fn add_geometry(
        &mut self,
        positions: &[f32],
        normals: &[f32],
        uvs: &[f32],
        colours: &[u8],
        indices: Vec<u32>,
    ) -> Result<f64> {
        let (positions, normals) = (grouped(positions)?, grouped(normals)?);
        let (uvs, colours) = (grouped(uvs)?, grouped(colours)?);
        self.add_shape(Geometry { positions, normals, uvs, colours, indices })
    }

    pub fn add_goldberg(&mut self, m: u32, n: u32) -> Result<f64> {
        self.add_shape(shapes::goldberg(m, n)?)
    }

    pub fn add_sphere(&mut self, meridians: u32, bands: u32) -> Result<f64> {
        self.add_shape(shapes::sphere(meridians, bands)?)
    }

    pub fn add_hexagon_sphere(&mut self) -> Result<f64> {
        self.add_shape(shapes::hexagon_sphere())
    }

    fn add_shape(&mut self, geometry: Geometry) -> Result<f64> {
        Ok(to_number(self.scene.world_mut().add_mesh(&geometry)?))
    }

    pub fn add_hexagons(&mut self) -> Result<f64> {
        Ok(to_number(self.scene.art_mut().add_image(shapes::hexagons(), Default::default())?))
    }

    /// Gives each part's mesh and material.
    pub fn add_model(&mut self, model: ModelFile, images: &[f64]) -> Result<Vec<f64>> {
        let mut images = images.iter().map(|&image| handle(image));
        let image = |_: &str| images.next().ok_or(lissom::Error::Stale("image"));
        let parts = self.scene.world_mut().add_model(&model.0, image)?;
        Ok(parts.iter().flat_map(|part| [to_number(part.mesh), to_number(part.material)]).collect())
    }

    pub fn set_stand_in(&mut self, mesh: f64, simpler: f64, faces_viewer: bool) -> Result {
        let stand_in = optional(simpler).map(|mesh| StandIn { mesh, faces_viewer });
        Ok(self.scene.world_mut().set_stand_in(handle(mesh), stand_in)?)
    }

    /// Its colour, image, surface, whether it is lit, its queue, and any halo's width and strength.
    pub fn material(&mut self, id: f64) -> Result<Vec<f64>> {
        let Material { colour, image, surface, lit, halo, queue } =
            self.scene.world_mut().material(handle(id))?;
        let (colour, image) = (u32::from_be_bytes(colour).into(), image.map_or(0.0, to_number));
        let mut numbers = vec![colour, image, (surface as u8).into(), lit.into(), queue.into()];
        numbers.extend(halo.iter().flat_map(|halo| [halo.width, halo.strength]).map(f64::from));
        Ok(numbers)
    }

    /// Takes what [`Self::material`] gives. With no `id` it adds one.
    pub fn put_material(&mut self, id: f64, numbers: &[f64]) -> Result<f64> {
        let surfaces = [Surface::Solid, Surface::Transparent, Surface::Additive];
        let material = Material {
            colour: (numbers[0] as u32).to_be_bytes(),
            image: optional(numbers[1]),
            surface: surfaces[numbers[2] as usize],
            lit: numbers[3] != 0.0,
            queue: numbers[4] as i16,
            halo: numbers.get(5..7).map(|it| Halo { width: it[0] as f32, strength: it[1] as f32 }),
        };
        let world = self.scene.world_mut();
        Ok(match optional(id) {
            Some(old) => world.update_material(old, |old| *old = material).map(|()| id)?,
            None => to_number(world.add_material(material)?),
        })
    }

    /// Takes the handles of its ends and its material. With no `id` it adds one.
    pub fn put_link(
        &mut self,
        id: f64,
        handles: &[f64],
        bend: &[f32],
        width: f32,
        colour: u32,
    ) -> Result<f64> {
        let (ends, material) = ([handles[0], handles[1]].map(handle), handle(handles[2]));
        let link = Link { ends, material, bend: one(bend)?, width, colour: colour.to_be_bytes() };
        let world = self.scene.world_mut();
        Ok(match optional(id) {
            Some(old) => world.update_link(old, |old| *old = link).map(|()| id)?,
            None => to_number(world.add_link(link)?),
        })
    }

    pub fn add_object(&mut self, mesh: f64, material: f64) -> Result<f64> {
        Ok(to_number(self.scene.world_mut().add(Object::new(handle(mesh), handle(material)))?))
    }

    pub fn object(&self, id: f64, which: Trait) -> Result<Vec<f64>> {
        let world = self.scene.world().ok_or(lissom::Error::Stale("object"))?;
        let object = world.object(handle(id))?;
        Ok(match which {
            Trait::Position => object.position.to_array().map(f64::from).to_vec(),
            Trait::Rotation => object.rotation.to_array().map(f64::from).to_vec(),
            Trait::Scale => object.scale.to_array().map(f64::from).to_vec(),
            Trait::Colour => vec![u32::from_be_bytes(object.colour).into()],
            Trait::Visible => vec![object.visible.into()],
            Trait::Mesh => vec![to_number(object.mesh)],
            Trait::Material => vec![to_number(object.material)],
            Trait::Index => vec![world.index(handle(id))? as f64],
        })
    }

    pub fn set_object(&mut self, id: f64, which: Trait, x: f64, y: f32, z: f32, w: f32) -> Result {
        let vector = Vec3::new(x as f32, y, z);
        Ok(self.scene.world_mut().update(handle(id), |object| match which {
            Trait::Position => object.position = vector,
            Trait::Rotation => object.rotation = Quat::from_vec4(vector.extend(w)),
            Trait::Scale => object.scale = vector,
            Trait::Colour => object.colour = (x as u32).to_be_bytes(),
            Trait::Visible => object.visible = x != 0.0,
            Trait::Mesh => object.mesh = handle(x),
            Trait::Material => object.material = handle(x),
            Trait::Index => {}
        })?)
    }

    /// The address of an array's run of objects, to write to before any other call.
    pub fn objects(&mut self, which: Trait, first: usize, count: usize) -> Result<*mut u8> {
        fn run<T>(items: &mut [T], first: usize, count: usize) -> Option<*mut u8> {
            Some(items.get_mut(first..)?.get_mut(..count)?.as_mut_ptr().cast())
        }
        let arrays = self.scene.world_mut().arrays_mut();
        let address = match which {
            Trait::Position => run(arrays.positions, first, count),
            Trait::Rotation => run(arrays.rotations, first, count),
            Trait::Scale => run(arrays.scales, first, count),
            _ => run(arrays.colours, first, count),
        };
        let beyond = lissom::Error::Invalid("The world has no objects with some of these indices.");
        Ok(address.ok_or(beyond)?)
    }

    pub fn remove_thing(&mut self, thing: Thing, id: f64) -> Result {
        let world = self.scene.world_mut();
        Ok(match thing {
            Thing::Object => world.remove(handle(id)),
            Thing::Link => world.remove_link(handle(id)),
            Thing::Mesh => world.remove_mesh(handle(id)),
            Thing::Material => world.remove_material(handle(id)),
        }?)
    }

    /// The size for full detail and the segments of a link, for a level of effects.
    pub fn detail_for(level: u32) -> Vec<f32> {
        let Detail { full_from_px, link_segments } = Detail::for_effects(level);
        vec![full_from_px, link_segments as f32]
    }

    /// `glow` is empty for none, one number for halos, or a post-process's radius and strength.
    pub fn configure_world(
        &mut self,
        detail: &[f32],
        glow: &[f32],
        light: &[f32],
        ambient: f32,
        dimming_distance: f32,
    ) -> Result {
        let detail = Detail { full_from_px: detail[0], link_segments: detail[1] as u32 };
        let glow = match *glow {
            [] => Glow::None,
            [radius, strength] => Glow::PostProcess { radius, strength },
            _ => Glow::Halos,
        };
        let new = Settings { detail, glow, light: one(light)?, ambient, dimming_distance };
        Ok(self.scene.world_mut().configure(|settings| *settings = new)?)
    }

    /// `aim` is a rotation or a point to look at. `lens` is the field of view, range and eye gap.
    pub fn set_viewer(&mut self, position: &[f32], aim: &[f32], lens: &[f32]) -> Result {
        let [field_of_view, near, far, eye_gap] = one(lens)?;
        let (position, rotation, range) = (one(position)?, Quat::IDENTITY, [near, far]);
        let viewer = Viewer { position, rotation, field_of_view, range, eye_gap };
        Ok(self.scene.world_mut().set_viewer(match aim.len() {
            4 => Viewer { rotation: one(aim)?, ..viewer },
            _ => viewer.looking_at(one::<Vec3>(aim)?),
        })?)
    }

    /// Takes each eye's view and projection, column by column.
    pub fn set_eyes(&mut self, matrices: &[f32]) -> Result {
        let eyes = grouped::<[Mat4; 2]>(matrices)?.into_iter();
        let eyes: Vec<_> = eyes.map(|[view, projection]| Eye { view, projection }).collect();
        Ok(self.scene.world_mut().set_eyes(&eyes)?)
    }

    /// Takes a point of the screen, a ray, or nothing for the gaze. Gives the object and its distance.
    pub fn pick_object(&self, aim: &[f32]) -> Result<Vec<f64>> {
        let Some(world) = self.scene.world() else { return Ok(Vec::new()) };
        let ray = match *aim {
            [] => world.gaze(),
            [x, y] => world.ray_at([x, y]),
            _ => one(aim).map(|[origin, direction]: [Vec3; 2]| Ray { origin, direction })?,
        };
        Ok(world
            .pick(ray)
            .map_or(Vec::new(), |hit| vec![to_number(hit.object), hit.distance.into()]))
    }

    pub fn world_cost(&self) -> Vec<f64> {
        let cost = self.scene.world().map(|world| world.cost()).unwrap_or_default();
        let counts = [cost.draw_calls_per_eye, cost.objects, cost.links, cost.triangles_per_eye];
        counts.iter().map(|&count| count as f64).chain([cost.uploaded_bytes as f64]).collect()
    }

    #[cfg(target_arch = "wasm32")]
    pub fn set_framebuffer(&mut self, framebuffer: Option<web_sys::WebGlFramebuffer>) {
        use lissom_host::gl::glow::{Context, FRAMEBUFFER};
        self.renderer.set_screen(framebuffer.map(|framebuffer| {
            #[expect(unsafe_code, reason = "every GL call is unsafe")]
            // SAFETY: WebGL refuses a framebuffer of another context.
            let bind = move |gl: &Context| unsafe {
                gl.bind_external_framebuffer(FRAMEBUFFER, &framebuffer)
            };
            Box::new(bind) as _
        }));
    }
}
