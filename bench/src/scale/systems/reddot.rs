//! Red dots in tables of 100, 10,000 and 100,000 rows on four levels, and in lists with as many dots.
//!
//! Whatever concerns the whole table or list counts its dots. A change counts as one, and falls on
//! one of a hundred leaves that lie evenly over the table, or on one of as many items.

use anyhow::{Result, ensure};
use lissom::reddot::{Format, RedDots, RefreshType, Row, Settings, Table};

use super::{Growth, Jobs, in_node, in_rounds};
use crate::Arguments;
use crate::figures::Figures;

const SIZES: [usize; 3] = [100, 10_000, 100_000];
const BUSY: usize = 100;
const CHANGES: usize = 20_000;
const FEW_MARKS: usize = 50;
const NOW: i64 = 1_800_000_000;

pub fn measure(_: &Arguments, figures: &mut Figures) -> Result<Vec<Growth>> {
    let tables = SIZES.map(|rows| table(rows).to_bytes());
    let mut jobs = in_rounds(5, &tables, |jobs, compiled| {
        let rows = in_table(jobs, compiled)?;
        in_list(jobs, rows / 4)
    })?;
    jobs.extend(in_node("reddot", &tables.each_ref().map(Vec::as_slice), figures)?);
    Ok(jobs)
}

fn children(rows: usize) -> usize {
    (rows as f64).cbrt().ceil() as usize
}

/// Daily dots, of which each set of siblings is a feature.
fn table(rows: usize) -> Table {
    let below_root = (1..rows).map(|id| {
        let (parent, refresh_type) = ((id - 1) / children(rows), RefreshType::Day);
        Row { refresh_type, function_id: format!("f{parent}"), ..Row::new(id).under(parent) }
    });
    [Row::new(0)].into_iter().chain(below_root).collect()
}

/// Some of a range, again and again, with how often each has been round.
fn busy(all: std::ops::Range<usize>) -> impl Iterator<Item = (usize, u32)> {
    (0..CHANGES).map(move |at| (all.start + at % BUSY * all.len() / BUSY, (at / BUSY) as u32))
}

/// Gives the number of rows.
fn in_table(jobs: &mut Jobs, compiled: &[u8]) -> Result<usize> {
    let rows = Table::from_bytes(compiled)?.rows.len();
    let (leaves, all) = ((rows - 2) / children(rows) + 1..rows, (rows, "dot"));
    let mut dots = jobs.time("rust_reddot_open", all, || {
        let mut dots: RedDots<u32> =
            RedDots::new(Table::from_bytes(compiled)?, Settings::default())?;
        leaves.clone().try_for_each(|id| dots.bind(id, |count, _| *count))?;
        dots.login("ada", None)?;
        dots.update(&1, NOW);
        anyhow::Ok(dots)
    })?;
    ensure!(dots.state(0)?.count as usize == leaves.len(), "the root's count is wrong");

    jobs.time("rust_reddot_change", (CHANGES, "change"), || {
        busy(leaves.clone())
            .try_for_each(|(id, lap)| dots.refresh(id).map(|()| _ = dots.update(&(lap + 2), NOW)))
    })?;
    jobs.time("rust_reddot_unlock_all", all, || {
        dots.lock_all();
        (0..leaves.start).for_each(|feature| dots.set_locked(format!("f{feature}"), false));
        dots.update(&1, NOW);
    });
    jobs.time("rust_reddot_save_few_marks", (FEW_MARKS, "save"), || {
        (rows - FEW_MARKS..rows).try_for_each(|id| dots.seen(id, NOW).map(|()| _ = dots.marks()))
    })?;
    jobs.time("rust_reddot_save_and_load_marks", all, || {
        leaves.clone().try_for_each(|id| dots.seen(id, NOW))?;
        let marks = dots.marks();
        dots.login("ada", marks.as_deref()).map(|()| _ = dots.update(&1, NOW))
    })?;
    ensure!(!dots.state(0)?.is_lit(), "the marks were lost");
    Ok(rows)
}

/// Each hero has four dots. One lights it by two paths, and a banner outside the list as well.
fn in_list(jobs: &mut Jobs, heroes: usize) -> Result<()> {
    let rows = [
        Row::new("menu"),
        Row::new("banner").under("menu"),
        Row { keyed: true, ..Row::new("hero").under("menu") },
        Row::new("gear").under("hero"),
        Row::new("skill").under("hero"),
        Row::new("upgrade").under("gear").under("skill").under("banner"),
    ];
    let mut dots: RedDots<u32> = RedDots::new(rows.into_iter().collect(), Settings::default())?;
    dots.bind("upgrade", |count, _| *count)?;
    jobs.time("rust_reddot_set_keys", (heroes * 4, "dot"), || {
        dots.set_keys("hero", 0..heroes).map(|()| _ = dots.update(&1, NOW))
    })?;
    ensure!(dots.state("menu")?.count as usize == heroes, "a leaf was counted twice");
    jobs.time("rust_reddot_change_in_list", (CHANGES, "change"), || {
        busy(0..heroes).try_for_each(|(hero, lap)| {
            dots.refresh(("upgrade", hero)).map(|()| _ = dots.update(&(lap + 2), NOW))
        })
    })?;
    jobs.time("rust_reddot_remove_and_add_key", (CHANGES / 10, "key"), || {
        for (hero, _) in busy(0..heroes).take(CHANGES / 10) {
            dots.remove_key("hero", hero)?;
            dots.update(&1, NOW);
            dots.add_key("hero", hero)?;
            dots.update(&1, NOW);
        }
        Ok(())
    })
}
