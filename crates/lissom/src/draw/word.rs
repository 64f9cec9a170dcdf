//! The bits of the word that every instance carries.

/// The number of low bits that index the table of quads.
pub const QUAD_BITS: u32 = 19;
/// The number of bits above those that give the texture unit.
pub const UNIT_BITS: u32 = 5;
/// Mirror the quad left to right. A flip needs no axes.
pub const FLIP_X: u32 = 1 << 24;
/// Mirror the quad top to bottom.
pub const FLIP_Y: u32 = 1 << 25;
/// Add light, and cover nothing.
pub const ADDITIVE: u32 = 1 << 26;
/// The texture's colour is not yet multiplied by its alpha.
pub const STRAIGHT_ALPHA: u32 = 1 << 27;
/// The position is in screen units, and the camera does not move it.
pub const ON_SCREEN: u32 = 1 << 28;
/// The instance has axes.
pub const AXES: u32 = 1 << 29;
/// The instance has a tint.
pub const TINT: u32 = 1 << 30;
/// The instance has a fade, a clip or both.
pub const FADE: u32 = 1 << 31;
/// The flags that make an instance more than its position and its word.
pub(crate) const EXTRAS: u32 = AXES | TINT | FADE;

/// Stands for the kind of fade in an instance that has only a clip.
pub const NO_FADE: u32 = 4;
/// What the number of a clip's quad is multiplied by, before it is added to the kind of fade.
///
/// That quad's first corner holds two axes, and its second a centre. The axes take the way from the
/// centre to any point inside the clip to within -1 and 1.
pub const CLIP_STEP: u32 = 8;
