//! One order from several playthroughs.

use std::collections::{HashMap, HashSet};

use super::{Trace, Use};

impl Trace {
    /// Every path of `traces`, as early as any of them needs it.
    ///
    /// A line with no time of its own goes by the time that another trace gives its path, or else
    /// follows the line before it. Lists with no times at all are dealt together line by line.
    pub fn merge(traces: &[Trace]) -> Trace {
        let mut earliest: HashMap<&str, u32> = HashMap::new();
        for used in traces.iter().flat_map(|trace| &trace.uses) {
            if let Some(ms) = used.at_ms {
                earliest.entry(&used.path).and_modify(|was| *was = ms.min(*was)).or_insert(ms);
            }
        }
        let mut ranked = Vec::new();
        for trace in traces {
            // The clock never runs back, so lines that were moved by hand keep their new order.
            let mut clock_ms = 0;
            for (line, Use { path, at_ms }) in trace.uses.iter().enumerate() {
                let known_ms = earliest.get(path.as_str()).copied();
                clock_ms = clock_ms.max(at_ms.or(known_ms).unwrap_or(0));
                ranked.push(((clock_ms, line), path, known_ms));
            }
        }
        ranked.sort_by_key(|(rank, ..)| *rank);
        let mut seen = HashSet::new();
        let firsts = ranked.into_iter().filter(|(_, path, _)| seen.insert(*path));
        Trace { uses: firsts.map(|(_, path, at_ms)| Use { path: path.clone(), at_ms }).collect() }
    }
}
