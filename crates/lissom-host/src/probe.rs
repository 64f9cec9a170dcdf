//! Finds out what device this is, from what Linux and Android show an ordinary program.
//!
//! Whatever is hidden or unreadable is left unknown. Other Unix systems give only cores and
//! storage, and Windows only cores.

use std::fs;
use std::path::Path;

use lissom::tier::Facts;

/// Probes the device. `gpu` is GL's renderer string, if there is a context yet, and `storage` is
/// the folder that the game keeps its files in, which need not exist.
pub fn facts(gpu: Option<&str>, storage: impl AsRef<Path>) -> Facts {
    let found = read(Path::new("/"));
    let usable_cores = || Some(std::thread::available_parallelism().ok()?.get() as u32);
    let mut facts = Facts {
        cores: found.cores.or_else(usable_cores),
        gpu: gpu.map(str::to_owned).or(found.gpu),
        ..found
    };
    ask_system(&mut facts, storage.as_ref());
    facts
}

#[cfg(unix)]
fn ask_system(facts: &mut Facts, storage: &Path) {
    let properties = android_system_properties::AndroidSystemProperties::new();
    facts.model = properties.get("ro.product.model").or(facts.model.take());
    let mut folders = storage.ancestors().chain([Path::new(".")]);
    facts.free_storage_mb =
        folders.find_map(|folder| rustix::fs::statvfs(folder).ok()).map(|disk| {
            u32::try_from(disk.f_bavail.saturating_mul(disk.f_frsize) >> 20).unwrap_or(u32::MAX)
        });
}

#[cfg(not(unix))]
fn ask_system(_: &mut Facts, _: &Path) {}

/// What the files under `/proc` and `/sys` say.
fn read(root: &Path) -> Facts {
    let text = |path: &str| {
        let text = fs::read_to_string(root.join(path)).ok()?;
        Some(text.trim_matches(['\0', '\n', ' ']).to_owned()).filter(|text| !text.is_empty())
    };
    let first = |paths: &[&str]| paths.iter().find_map(|path| text(path));
    let (cpus, memory) = (text("proc/cpuinfo"), text("proc/meminfo"));

    // Android parks idle cores, which are then missing from the count of usable ones.
    let cores = text("sys/devices/system/cpu/present").and_then(|list| count(&list));
    let top_khz = (0..cores.unwrap_or(8).min(1024)).filter_map(|core| {
        text(&format!("sys/devices/system/cpu/cpu{core}/cpufreq/cpuinfo_max_freq"))?.parse().ok()
    });
    // A virtual machine has no cpufreq, and shows its one frequency here.
    let current_mhz = || numbers(cpus.as_deref()?, "cpu MHz").max();
    Facts {
        model: first(&["sys/firmware/devicetree/base/model", "sys/class/dmi/id/product_name"]),
        cores,
        cpu_mhz: top_khz.max().map(|khz: u32| khz / 1000).or_else(current_mhz),
        gpu: first(&["sys/class/kgsl/kgsl-3d0/gpu_model", "sys/class/misc/mali0/device/gpuinfo"]),
        memory_mb: memory.and_then(|memory| Some(numbers(&memory, "MemTotal").next()? / 1024)),
        ..Facts::default()
    }
}

/// The whole numbers on lines such as `MemTotal:  3797412 kB`.
fn numbers<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = u32> + 'a {
    text.lines().filter_map(move |line| {
        let (_, value) = line.split_once(':').filter(|(key, _)| key.trim() == name)?;
        value.trim().split([' ', '.']).next()?.parse().ok()
    })
}

/// The number of cores in a list such as `0-3,6`.
fn count(list: &str) -> Option<u32> {
    list.split(',').try_fold(0u32, |sum, range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let span = last.parse::<u32>().ok()?.checked_sub(first.parse().ok()?)?;
        sum.checked_add(span)?.checked_add(1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_files(files: &[(&str, &str)]) -> Facts {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        read(root.path())
    }

    #[test]
    fn a_phone_gives_its_fastest_core_though_others_are_parked() {
        let facts = read_files(&[
            ("sys/devices/system/cpu/present", "0-7\n"),
            ("sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq", "1804800\n"),
            ("sys/devices/system/cpu/cpu7/cpufreq/cpuinfo_max_freq", "2841600\n"),
            ("sys/firmware/devicetree/base/model", "Lantern One\0"),
            ("sys/class/kgsl/kgsl-3d0/gpu_model", "Adreno650v3\n"),
            ("proc/meminfo", "MemTotal:        7700480 kB\nMemFree:  12 kB\n"),
        ]);
        let expected = Facts {
            model: Some("Lantern One".into()),
            cores: Some(8),
            cpu_mhz: Some(2841),
            gpu: Some("Adreno650v3".into()),
            memory_mb: Some(7520),
            ..Facts::default()
        };
        assert_eq!(facts, expected);
    }

    #[test]
    fn what_is_hidden_or_garbled_is_unknown() {
        assert_eq!(read_files(&[]), Facts::default());
        let garbled = [("sys/devices/system/cpu/present", "7-0"), ("proc/meminfo", "MemTotal: ?")];
        assert_eq!(read_files(&garbled), Facts::default());
        let virtual_machine = read_files(&[("proc/cpuinfo", "cpu MHz\t\t: 2599.998\n")]);
        assert_eq!(virtual_machine.cpu_mhz, Some(2599));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn this_machine_shows_its_cores_memory_and_storage() {
        let facts = facts(Some("llvmpipe"), "not/made/yet");
        assert!(facts.cores > Some(0) && facts.memory_mb > Some(0), "{facts:?}");
        assert!(facts.free_storage_mb.is_some());
        assert_eq!(facts.gpu.as_deref(), Some("llvmpipe"));
    }
}
