//! A history that says anything, as whoever can write to a destination can make it.

use std::io::Read;

use flate2::read::{GzDecoder, GzEncoder};
use serde_json::Value;

use crate::desk::Desk;
use crate::publish::{ONE, THREE, TWO};
use crate::studio::ONLY_LIVE;
use crate::trials::fuzz;

const RELEASES: &str = "lissom-history/releases";

#[test]
fn no_history_makes_a_command_panic_or_touch_the_files_of_others() {
    let studio = Desk::new();
    studio.write("cdn/theirs.txt", "theirs");
    for files in [ONE, TWO] {
        studio.publish(files).unwrap();
    }
    let (whole, output) = (studio.tree("cdn"), studio.output("out", THREE));
    let values = studio.tree(&format!("cdn/{RELEASES}")).into_iter().map(|(name, bytes)| {
        let json = serde_json::from_slice(&bytes);
        (
            name,
            json.or_else(|_| serde_json::from_reader::<_, Value>(GzDecoder::new(&bytes[..])))
                .unwrap(),
        )
    });
    let seed = Value::from_iter(values);

    fuzz("history", 20, &[seed.to_string().into()], |case| {
        let Ok(values) = serde_json::from_slice::<Value>(case) else { return false };
        let desk = Desk::new();
        whole.iter().for_each(|(path, bytes)| desk.write(&format!("cdn/{path}"), bytes));
        for name in seed.as_object().unwrap().keys() {
            let (json, mut packed) = (values[name].to_string().into_bytes(), Vec::new());
            GzEncoder::new(&json[..], Default::default()).read_to_end(&mut packed).unwrap();
            desk.write(
                &format!("cdn/{RELEASES}/{name}"),
                if name.ends_with(".gz") { packed } else { json },
            );
        }
        let publisher = desk.publisher(&["cdn"]);
        let _ = publisher.roll_back(None);
        let is_published = publisher.publish(&output).is_ok();
        let _ = publisher.prune(ONLY_LIVE);
        if is_published {
            desk.assert_live("cdn", THREE);
        }
        assert_eq!(desk.read("cdn/theirs.txt"), "theirs");
        is_published
    });
}
