//! Device tiers: grades, settings and budgets.

mod governor;
mod gpus;

use lissom::tier::{Budget, Facts, Grade, Measure, Policy, Run, Settings, Tier, Weights};
use lissom::{Order, Sprite};

use Tier::*;

fn phone(gpu: &str, cpu_mhz: u32, memory_mb: u32) -> Facts {
    let (gpu, cpu_mhz, memory_mb) = (Some(gpu.into()), Some(cpu_mhz), Some(memory_mb));
    Facts { gpu, cpu_mhz, memory_mb, cores: Some(8), ..Facts::default() }
}

fn model(model: &str) -> Facts {
    Facts { model: Some(model.into()), gpu: Some("Apple GPU".into()), ..Facts::default() }
}

fn grade(facts: &Facts) -> Grade {
    Policy::default().grade(facts).unwrap()
}

#[test]
fn parts_are_graded_apart_and_drive_their_own_settings() {
    let roomy = grade(&phone("PowerVR Rogue GE8320", 2000, 7600));
    assert_eq!([roomy.cpu.tier, roomy.gpu.tier, roomy.memory.tier], [Low, Low, High]);
    let (low, high) = (Settings::standard(Low), Settings::standard(High));
    assert_eq!((roomy.settings.level(), roomy.settings.cleanup_interval_s), (low.level(), 30.0));
    assert_eq!((roomy.settings.pool_size, &roomy.settings.asset_profile[..]), (512, "high"));
    assert_eq!((roomy.budget.draw_calls, roomy.budget.memory_bytes), (60, 900 << 20));

    let cramped = grade(&phone("Adreno (TM) 740", 3200, 1900));
    assert_eq!((cramped.settings.level(), cramped.settings.preload_count), (high.level(), 8));
    assert_eq!(grade(&phone("Adreno (TM) 619", 2200, 5600)).tier, Middle);
}

#[test]
fn what_is_hidden_counts_neither_way() {
    let zeros = Facts { cores: Some(0), cpu_mhz: Some(0), memory_mb: Some(0), ..Facts::default() };
    let only_storage = Facts { free_storage_mb: Some(90_000), ..model("K") };
    for facts in [Facts::default(), zeros, only_storage] {
        let grade = grade(&facts);
        assert_eq!((grade.score, grade.settings), (None, Settings::standard(Middle)));
    }
    let in_browser = |gpu| Facts { cpu_mhz: None, memory_mb: None, ..phone(gpu, 0, 0) };
    assert_eq!(grade(&in_browser("Adreno (TM) 830")).settings, Settings::standard(High));
    assert_eq!(grade(&in_browser("Mali-T830")).settings, Settings::standard(Low));
    assert_eq!(grade(&in_browser("WebKit WebGL")).tier, Middle);
    assert_eq!(grade(&Facts { host_tier: Some(Low), ..Facts::default() }).tier, Low);
}

#[test]
fn iphones_go_by_model_or_by_screen() {
    for (name, tier) in [
        ("iPhone 6s Plus", Low),
        ("iPhone9,3", Low),
        ("iPhone SE", Low),
        ("iPad7,11", Low),
        ("iPhone X (GSM+CDMA)<iPhone10,3>", Middle),
        ("iPhone SE (2nd generation)", Middle),
        ("iPhone XR", Middle),
        ("iPhone 11 Pro", Middle),
        ("iPhone 12", High),
        ("iPhone 13 Pro<iPhone14,2>", High),
        ("unknown<iPhone23,1>", High),
        ("iPhone 21", High),
        ("iPad16,3", High),
    ] {
        assert_eq!(grade(&model(name)).tier, tier, "{name}");
    }
    let in_safari =
        |side| grade(&Facts { screen_pt: Some(side), cores: Some(4), ..model("iPhone") });
    assert_eq!(
        [667, 812, 852, 1010].map(|side| in_safari(side).tier),
        [Middle, Middle, High, High]
    );
}

#[test]
fn weights_thresholds_and_models_are_the_games_to_set() {
    let facts = Facts { model: Some("SM-A515F".into()), ..phone("Mali-G72 MP3", 2300, 7600) };
    let with = |change: &dyn Fn(&mut Policy)| {
        let mut policy = Policy::default();
        change(&mut policy);
        policy.grade(&facts).map(|grade| grade.tier)
    };
    let rules = |rules: &[(&str, Tier)]| {
        with(&|policy| {
            policy.models = rules.iter().map(|&(name, tier)| (name.into(), tier)).collect()
        })
    };
    assert_eq!(with(&|_| {}), Ok(Middle));
    let only_gpu = Weights { cpu: 0.0, gpu: 3.0, memory: 0.0, storage: 0.0 };
    assert_eq!(with(&|policy| policy.weights = only_gpu), Ok(Low));
    assert_eq!(with(&|policy| policy.thresholds.high = 40.0), Ok(High));
    assert_eq!(with(&|policy| policy.forced = Some(Low)), Ok(Low));
    assert_eq!(rules(&[("sm-a51", Low), ("", Low)]), Ok(Middle));
    assert_eq!(rules(&[("sm-a515f", High), ("SM-A*", Low)]), Ok(High));
    assert_eq!(rules(&[("SM-A5*", Low)]), Ok(Low));
    assert!(with(&|policy| policy.weights.cpu = f32::NAN).is_err());
    assert!(with(&|policy| policy.thresholds.middle = 90.0).is_err());
    assert!(with(&|policy| policy.settings[0].frame_rate = 0).is_err());
}

#[test]
fn a_run_may_have_one_slow_frame_in_twenty_and_no_other_excess() {
    let budget = Budget { frame_ms: 10.0, draw_calls: 5, memory_bytes: 100 };
    let mut run = Run::default();
    (0..38).for_each(|_| run.record(10.0, 5, 100));
    [90.0, 30.0].into_iter().for_each(|frame_ms| run.record(frame_ms, 5, 100));
    assert_eq!(run.breaches(&budget), []);
    run.record(12.0, 6, 100);
    let breaches = run.breaches(&budget);
    let found: Vec<_> =
        breaches.iter().map(|it| (it.measure, it.reached, it.worst_frame)).collect();
    assert_eq!(found, [(Measure::FrameTime, 12.0, 38), (Measure::DrawCalls, 6.0, 40)]);
    assert!(breaches[1].to_string().starts_with("A frame made 6 draw calls, of 5 allowed."));
}

#[test]
fn a_scene_frees_idle_textures_at_the_interval_down_to_half_its_budget() {
    const TEXTURE_BYTES: u64 = 64 * 64 * 4;
    let (mut scene, layer) = crate::stage(Order::default());
    Settings { texture_budget_bytes: 4 * TEXTURE_BYTES, ..Settings::standard(Low) }
        .apply(&mut scene);
    let images = [(); 4].map(|()| crate::loose(&mut scene, [64, 64]));
    let sprites = images.map(|image| scene.add(layer, image, Sprite::at([99.0, 99.0])).unwrap());
    scene.draw();
    sprites[1..].iter().for_each(|&sprite| scene.remove(sprite).unwrap());
    let textures = [29.0, 1.0, 29.0, 1.0, 60.0].map(|seconds| {
        scene.advance(seconds).unwrap();
        scene.draw().stats.textures
    });
    assert_eq!(textures, [4, 4, 4, 2, 2]);
}
