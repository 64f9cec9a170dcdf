//! Grades a GPU by what its name says of its family, generation and class.
//!
//! Scores are estimates from the makers' own numbering and the year and market of each part, not
//! measurements. Every rule is open at its top, so a later generation scores no lower than the last
//! one known.

mod desktop;
mod mobile;
mod name;

pub(super) use self::mobile::apple_chip;
pub(super) use self::name::Name;
use self::name::Words;

/// What a renderer string says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gpu {
    /// Such as `Adreno`, `Mali` or `software`.
    pub family: &'static str,
    /// From 0 to 100. There is none if the name hides the model, as Safari's `Apple GPU` does.
    pub score: Option<f32>,
}

/// Scores the words that follow a family's keyword.
type Rule = fn(Words) -> Option<f32>;

/// Each family, the words that announce it, and its rule. The first to match counts, so what wraps
/// or renames other parts comes before them: ANGLE names a vendor before the GPU.
const FAMILIES: &[(&str, &[&str], Rule)] = &[
    ("software", &["swiftshader", "llvmpipe", "softpipe", "lavapipe", "software"], |_| Some(5.0)),
    ("software", &["basic render", "basic display", "gdi generic"], |_| Some(5.0)),
    ("Adreno", &["adreno", "fd"], mobile::adreno),
    ("Mali", &["mali", "immortalis"], mobile::mali),
    ("PowerVR", &["powervr", "img", "imagination", "sgx"], mobile::powervr),
    ("Xclipse", &["xclipse"], mobile::xclipse),
    ("Maleoon", &["maleoon"], mobile::maleoon),
    ("Tegra", &["tegra"], mobile::tegra),
    ("Vivante", &["vivante", "gc", "immersion"], |_| Some(8.0)),
    ("VideoCore", &["videocore", "v 3 d", "vc"], |_| Some(12.0)),
    ("NVIDIA", &["geforce", "quadro", "nvidia", "titan", "nvs", "rtx", "gtx"], desktop::nvidia),
    ("Radeon", &["radeon", "firepro", "radeont", "amd", "ati"], desktop::radeon),
    ("Intel", &["intel"], desktop::intel),
    ("Apple", &["apple"], mobile::apple),
    ("virtual", &["vmware", "parallels", "virtualbox", "virgl", "virtio"], |_| Some(25.0)),
];

/// Reads the renderer string of OpenGL, WebGL or Vulkan.
pub fn recognise(renderer: &str) -> Option<Gpu> {
    let name = Name::new(renderer);
    FAMILIES.iter().find_map(|&(family, keywords, rule)| {
        let rest = keywords.iter().find_map(|keyword| name.after(keyword))?;
        Some(Gpu { family, score: rule(rest).map(|score| score.clamp(0.0, 100.0)) })
    })
}

/// The value of the last step that starts at or below a number, or else of the first.
pub(super) fn step<Value: Copy>(steps: &[(u32, Value)], number: u32) -> Value {
    steps.iter().rfind(|(from, _)| *from <= number).unwrap_or(&steps[0]).1
}

fn score(steps: &[(u32, u8)], number: u32) -> f32 {
    step(steps, number).into()
}
