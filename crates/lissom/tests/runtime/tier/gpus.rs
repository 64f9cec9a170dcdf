//! The GPU table.

use lissom::tier::gpu::recognise;

fn score(name: &str) -> f32 {
    recognise(name).and_then(|gpu| gpu.score).unwrap_or_else(|| panic!("{name} has no score"))
}

#[test]
fn gpus_fall_in_their_tiers_however_drivers_spell_them() {
    let low = "Adreno (TM) 306|Adreno (TM) 610|Adreno (TM) 702|Mali-450 MP|Mali-T880|Mali-G31|\
        Mali-G52 MC2|Mali-G52 r1 (Panfrost)|Mali-G57 MC1|Mali-G72 MP3|PowerVR Rogue GE8322|\
        PowerVR SGX544MP3|IMG BXE-4-32|Apple A9X GPU|NVIDIA Tegra 3|V3D 4.2|Vivante GC7000UL|\
        Intel(R) HD Graphics for Atom(TM) x5/x7|AMD Radeon HD 6310|NVIDIA GeForce 8400 GS|\
        ANGLE (Google, Vulkan 1.3.0 (SwiftShader Device (Subzero) (0x0000C0DE)), SwiftShader driver)|\
        Apple Software Renderer|ANGLE (Microsoft, Microsoft Basic Render Driver Direct3D11 vs_5_0)";
    let middle = "Adreno (TM) 619L|FD618|Adreno (TM) 642L|Adreno (TM) 810|Mali-G68 MC4|Mali-G76 MC4|\
        Mali-G615 MC2|ANGLE (ARM, Mali-G610 MC4, OpenGL ES 3.2)|PowerVR B-Series BXM-8-256|\
        Apple A12 GPU|Samsung Xclipse 530|NVIDIA Tegra|Mesa Intel(R) UHD Graphics 620 (KBL GT2)";
    let high = "ANGLE (Qualcomm, Adreno (TM) 650, OpenGL ES 3.2)|Adreno650v3|Turnip Adreno (TM) 730|\
        Adreno (TM) 830|Qualcomm(R) Adreno(TM) X1-85 GPU|Mali-G78|Mali-G710 MC10|Mali-G615 MC6|\
        Mali-G925-Immortalis MC12|Immortalis-G720|Mali-G1-Ultra MC12|Mali-G1-Pro MC2|Maleoon 920|\
        ANGLE (Samsung Xclipse 940) on Vulkan 1.3.264|PowerVR D-Series DXT-48-1536 MC1|\
        Apple A17 Pro GPU|ANGLE (Apple, ANGLE Metal Renderer: Apple M2, Unspecified Version)|\
        ANGLE (NVIDIA, NVIDIA GeForce RTX 4060 (0x00002882) Direct3D11 vs_5_0 ps_5_0, D3D11)|\
        ANGLE (AMD, AMD Radeon 780M Graphics (0x000015BF) Direct3D11 vs_5_0 ps_5_0, D3D11)|\
        AMD Radeon RX 7800 XT (radeonsi, navi32, LLVM 17.0.6, DRM 3.57)|Intel(R) Arc(TM) A770";
    for (names, scores) in [(low, 0.0..40.0), (middle, 40.0..70.0), (high, 70.0..101.0)] {
        for name in names.split('|') {
            assert!(scores.contains(&score(name)), "{name} scores {}", score(name));
        }
    }
}

#[test]
fn a_later_generation_never_scores_less_and_is_never_low() {
    for line in [
        "Adreno 530|Adreno 630|Adreno 730|Adreno 830|Adreno 930|Adreno 1030",
        "Adreno 710|Adreno 810|Adreno 910|Adreno 1010",
        "Mali-G610|Mali-G615|Mali-G625|Mali-G1-Pro|Mali-G2-Pro|Mali-G3-Ultra|Mali-G12-Ultra",
        "Mali-G77|Mali-G78|Mali-G710|Mali-G715|Mali-G725|Mali-G735",
        "Apple A13 GPU|Apple A19 GPU|Apple A25 GPU",
        "PowerVR BXM-8-256|IMG CXT-48|PowerVR E-Series EXT-64|PowerVR FXT-64",
        "Xclipse 920|Xclipse 960|Xclipse 1020",
        "Maleoon 910|Maleoon 935|Maleoon 1000",
        "GeForce GTX 1650|GeForce RTX 7090",
    ] {
        let scores: Vec<_> = line.split('|').map(score).collect();
        assert!(scores.is_sorted() && scores[0] >= 40.0, "{line}: {scores:?}");
    }
}

#[test]
fn a_name_that_says_nothing_is_given_no_score() {
    for name in ["", "WebKit WebGL", "Mozilla", "Chromium", "显卡", "Malicious Radiator"] {
        assert_eq!(recognise(name), None, "{name}");
    }
    for name in ["Apple GPU", "Adreno", "ANGLE (ARM, Mali, OpenGL ES 3.2)", "Adreno 99999999999"] {
        assert_eq!(recognise(name).unwrap().score, None, "{name}");
    }
    let words = "adreno mali g t mc apple a m x radeon hd vega r intel img xt 0 7 610 4294967295 é"
        .split(' ');
    let words: Vec<_> = words.collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let name = [(); 5].map(|()| words[rng.usize(..words.len())]).join(" ");
        let score = recognise(&name).and_then(|gpu| gpu.score);
        assert!(score.is_none_or(|score| (0.0..=100.0).contains(&score)), "{name}");
    }
}
