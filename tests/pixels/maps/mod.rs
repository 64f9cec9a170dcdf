//! Maps that have been through a real build, against Tiled's own `tmxrasterizer`.

mod art;
mod diamonds;
mod public;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use lissom::map::{LayerKind, Map, Shape};
use lissom::{Device, Filter, Rect, Rgba, Scene, Vec2};
use lissom_build::report::Report;
use lissom_build::settings::Settings;
use lissom_build::{Goal, Request, Target};
use lissom_host::disk::Folder;
use lissom_host::headless::Headless;

const BACKGROUND: Rgba = [40, 60, 90, 255];
const EXACT: &str = "[[rule]]\nmatch = '*'\nlossless = true\nkeep_source = false\n";

/// A game that has been built for the web.
struct Built {
    game: PathBuf,
    scratch: tempfile::TempDir,
    report: Report,
}

/// A map on screen, with nothing left to load.
struct Shown {
    gpu: Headless,
    scene: Scene,
    folder: Folder,
    map: Map,
}

/// The mean error out of 255, and the share of pixels that are plainly wrong.
#[derive(Debug)]
struct Difference {
    mean: f32,
    wrong: f32,
}

impl Built {
    fn from_folder(game: &Path, settings: &str) -> Self {
        Self::new(game.to_owned(), tempfile::tempdir().unwrap(), settings)
    }

    fn from_files(files: &[(String, Vec<u8>)], settings: &str) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let game = scratch.path().join("game");
        fs::create_dir(&game).unwrap();
        files.iter().for_each(|(path, bytes)| fs::write(game.join(path), bytes).unwrap());
        Self::new(game, scratch, settings)
    }

    fn new(game: PathBuf, scratch: tempfile::TempDir, settings: &str) -> Self {
        let mut request = Request::new(&game, scratch.path().join("out"));
        request.settings = Settings::parse(settings, "lissom.toml").unwrap();
        request.goal = Goal::Game { targets: vec![Target::Web], budget_bytes: None };
        request.cache = Some(scratch.path().join("cache"));
        let report = lissom_build::build(&request, &()).unwrap().remove(0).report;
        assert_eq!(report.warnings, [""; 0]);
        Self { game, scratch, report }
    }

    fn show(&self, path: &str, size: [u32; 2]) -> Shown {
        let gpu = Headless::new(size).unwrap();
        let mut scene = gpu.scene(Device::default()).unwrap();
        scene.display.background = BACKGROUND;
        let out = self.scratch.path().join("out");
        let folder = Folder::open(out, scene.art_mut(), Filter::Smooth).unwrap();
        let map = folder.map(path, &mut scene).unwrap();
        Shown { gpu, scene, folder, map }
    }

    /// A map's source in a form that `tmxrasterizer` can draw.
    fn without_templates(&self, path: &str) -> PathBuf {
        let (source, copy) = (self.game.join(path), self.scratch.path().join("detached.tmx"));
        if !fs::read_to_string(&source).unwrap().contains("template=") {
            return source;
        }
        let mut export = tiled_command("tiled");
        export.args(["--detach-templates", "--export-map", "tmx"]).args([&source, &copy]);
        assert!(export.status().unwrap().success());
        copy
    }

    /// Draws a map both ways, when its animations have played for a time.
    fn compare(&self, path: &str, time_ms: u32) -> Difference {
        let data = self.show(path, [1, 1]).map.data().clone();
        let picture = self.scratch.path().join("expected.png");
        let mut tiled = tiled_command("tmxrasterizer");
        tiled.args(["--advance-animations", &time_ms.to_string()]);
        // Tiled draws the outlines of shapes, which a game does not.
        let has_shapes = |layer: &&lissom::map::Layer| {
            layer.objects.iter().any(|object| object.shape != Shape::Tile)
        };
        let hidden: Vec<_> = data.layers.iter().filter(has_shapes).collect();
        tiled.args(hidden.iter().flat_map(|layer| ["--hide-layer", &layer.name]));
        assert!(tiled.arg(self.without_templates(path)).arg(&picture).status().unwrap().success());
        // The largest maps are blank beyond this.
        let expected = image::open(picture).unwrap().crop_imm(0, 0, 2560, 1440).into_rgba8();

        let mut shown = self.show(path, expected.dimensions().into());
        let (scene, mut corner) = (&mut shown.scene, Vec2::ZERO);
        for layer in data.layers.iter().filter(|layer| layer.kind != LayerKind::Group) {
            let id = shown.map.layer(&layer.name).unwrap();
            scene.set_parallax(id, Vec2::ONE, Vec2::ZERO).unwrap();
            scene.show_layer(id, layer.visible && !hidden.contains(&layer)).unwrap();
            corner = corner.min(layer.offset.into());
        }
        scene.camera_mut().set(data.grid.bounds()[0] + corner, 1.0).unwrap();
        scene.advance(f64::from(time_ms) / 1000.0).unwrap();
        let (mut sum, mut wrong, mut painted) = (0.0, 0.0, 0);
        let drawn = shown.draw();
        for (ours, theirs) in drawn.iter().zip(expected.as_chunks::<4>().0) {
            if ours == theirs || (theirs[3] == 0 && *ours == BACKGROUND) {
                painted += usize::from(theirs[3] > 0);
                continue;
            }
            let cover = f32::from(theirs[3]) / 255.0;
            let error = |at: usize| {
                let blended =
                    f32::from(theirs[at]) * cover + f32::from(BACKGROUND[at]) * (1.0 - cover);
                (f32::from(ours[at]) - blended).abs()
            };
            let worst = error(0).max(error(1)).max(error(2));
            (sum, wrong) = (sum + worst, wrong + f32::from(worst > 40.0));
            painted += 1;
        }
        assert!(painted > 0, "{path} is blank");
        Difference { mean: sum / painted as f32, wrong: wrong / painted as f32 }
    }
}

impl Shown {
    fn draw(&mut self) -> Vec<Rgba> {
        self.gpu.renderer().unwrap().draw(&self.scene.draw()).unwrap();
        assert!(self.folder.pump(self.scene.art_mut()).is_empty());
        self.gpu.draw(&mut self.scene).unwrap()
    }

    fn bounds(&self) -> Rect {
        let [min, max] = self.map.grid().bounds();
        Rect { min, max }
    }
}

/// One of the programs of Debian's `tiled`, which `cargo xtask test` installs.
fn tiled_command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.env("QT_QPA_PLATFORM", "offscreen").stderr(std::process::Stdio::null());
    command
}

#[test]
fn every_orientation_and_feature_looks_as_in_tiled() {
    let files = art::game();
    let built = Built::from_files(&files, EXACT);
    for (path, _) in files.iter().filter(|(path, _)| path.ends_with(".tmx")) {
        // Qt and GL blend the edges of turned tiles differently.
        let (mean, wrong) = if path.starts_with("turned") { (3.0, 0.03) } else { (1.0, 0.0) };
        for time_ms in [0, 260] {
            let difference = built.compare(path, time_ms);
            let passes = difference.mean < mean && difference.wrong <= wrong;
            assert!(passes, "{path} at {time_ms} ms: {difference:?}");
        }
    }
}

#[test]
fn scaled_tiles_keep_the_layout_and_the_source_stays_whole() {
    let scale = "quality = 90\n[[rule]]\nmatch = '*.png'\nscale = 0.5\natlas = 'land'\n";
    let built = Built::from_files(&art::game(), scale);
    let difference = built.compare("orthogonal-right-down.tmx", 0);
    assert!(difference.mean < 6.0 && difference.wrong < 0.02, "{difference:?}");

    let shown = built.show("orthogonal-right-down.tmx", [1, 1]);
    let manifest = shown.folder.assets().manifest();
    let tile = &manifest.images[&shown.map.data().tiles[0].image];
    assert_eq!((tile.size, &tile.pieces.as_ref().unwrap()[0].from[2..]), ([32, 24], &[16, 12][..]));
    let sheet = &manifest.images["sheet.png"];
    assert_eq!((manifest.textures[sheet.texture].size, &sheet.pieces), (sheet.size, &None));
    assert!(manifest.files.contains_key("orthogonal-right-down.tmx"));

    let listed = walkdir::WalkDir::new(built.scratch.path().join("out")).into_iter().flatten();
    let files = listed.filter(|entry| entry.file_type().is_file());
    let bytes: u64 = files.map(|file| file.metadata().unwrap().len()).sum();
    assert_eq!(built.report.totals.bytes_after, bytes);
    assert_eq!(built.report.files.len(), art::game().len());
}
