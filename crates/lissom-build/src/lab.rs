#![allow(missing_docs)]
use crate::{grid::*, judge::*};
#[macro_export]
macro_rules! tune {
    ($n:literal, $d:expr) => {{
        static V: std::sync::LazyLock<f32> = std::sync::LazyLock::new(|| {
            std::env::var(concat!("T_", $n)).map_or($d, |v| v.parse().unwrap())
        });
        *V
    }};
}
pub static PROBES: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);
thread_local! { pub static LOG: std::cell::RefCell<String> = Default::default(); }
pub fn run(p: &Picture) -> Option<(usize, f32, Picture, AlphaKind)> {
    let alpha = if tune!("either", 1.0) > 0.0 { AlphaKind::guess(p) } else { AlphaKind::Straight };
    let judge = Judge::new(p, alpha);
    let mut q = crate::quantise::Quantiser::new(&judge, Floor::new(tune!("q", 80.0)), true);
    let z = |s: &[u8]| {
        let mut c = libdeflater::Compressor::new(
            libdeflater::CompressionLvl::new(tune!("level", 11.0) as i32).unwrap(),
        );
        let mut out = vec![0; s.len() * 2 + 100];
        c.zlib_compress(s, &mut out).unwrap()
    };
    let f = q.indexed();
    let more = f.as_ref().is_none_or(|f| f.strained) || tune!("alwaystc", 0.0) > 0.0;
    let a = f.map(|f| {
        let ix = f.reduced;
        let mut s = Vec::new();
        for y in 0..p.height {
            s.push(0);
            s.extend(ix.indices.row(y));
        }
        let mut used = [false; 256];
        ix.indices.cells.iter().for_each(|&i| used[i as usize] = true);
        let pal: usize = ix
            .colours
            .iter()
            .zip(used)
            .filter(|x| x.1)
            .map(|(c, _)| 3 + (c[3] < 255) as usize)
            .sum();
        (z(&s) + pal + 81, f.score, ix.picture(), alpha)
    });
    let b = more.then(|| q.rounded()).flatten().map(|f| {
        let r = f.reduced;
        let n = if p.is_opaque_in(p.rect()) { 3 } else { 4 };
        let mut s = Vec::new();
        for y in 0..p.height {
            s.push(3);
            for x in 0..p.width {
                for c in 0..n {
                    let l = if x > 0 { r[(x - 1, y)][c] } else { 0 };
                    let u = if y > 0 { r[(x, y - 1)][c] } else { 0 };
                    s.push(r[(x, y)][c].wrapping_sub(l.midpoint(u)));
                }
            }
        }
        let n = z(&s) + 69;
        LOG.with_borrow_mut(|l| *l += &format!(" TC {n} vs {:?}", a.as_ref().map(|a| a.0)));
        (n, f.score, r, alpha)
    });
    a.into_iter().chain(b).min_by_key(|r| r.0)
}
