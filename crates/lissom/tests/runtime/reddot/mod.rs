//! Red dots: each promise by itself, and all together against a slow model.

mod marks;
mod model;
mod trial;

use std::cell::RefCell;

use lissom::reddot::{
    Error, Format, RedDots, RefreshType, Row, Settings, Show, ShowType, State, Table, UpdateType,
};

const NOW: i64 = 1_800_000_000;

/// The checks that have run.
type Log = RefCell<Vec<String>>;

fn dots<World, Args: Clone>(rows: impl IntoIterator<Item = Row>) -> RedDots<World, Args> {
    RedDots::new(Table::from_iter(rows), Settings::default()).unwrap()
}

fn any(row: Row) -> Row {
    Row { show_type: "any".into(), ..row }
}

fn refusal(rows: impl IntoIterator<Item = Row>) -> String {
    RedDots::<()>::new(Table::from_iter(rows), Settings::default()).err().unwrap().to_string()
}

#[test]
fn random_operations_match_a_full_recompute() {
    for seed in 0..60 {
        assert_eq!(trial::mismatches(seed, 200), 0, "seed {seed}");
    }
}

#[test]
fn arguments_go_down_and_the_last_of_a_frame_count() {
    let mut dots: RedDots<Log, u32> =
        dots([Row::new(101), Row::new(104).under(101), Row::new(105).under(101)]);
    for id in [104, 105] {
        let check = |log: &Log, dot: &_, hero: &u32| {
            log.borrow_mut().push(format!("{dot}({hero})"));
            *hero
        };
        dots.bind_dynamic(id, check).unwrap();
    }
    let log = Log::default();
    let run = |dots: &mut RedDots<Log, u32>| {
        dots.update(&log, NOW);
        (log.take().join(" "), dots.state(101).unwrap().count)
    };
    assert_eq!(run(&mut dots), (String::new(), 0));
    (1..=7).for_each(|hero| dots.refresh_with(101, hero).unwrap());
    assert_eq!(run(&mut dots), ("104(7) 105(7)".into(), 14));
    dots.refresh_with(105, 2).unwrap();
    assert_eq!(run(&mut dots), ("105(2)".into(), 9));
    dots.refresh(101).unwrap();
    assert_eq!(run(&mut dots), ("104(7) 105(2)".into(), 9));
}

#[test]
fn a_server_checks_by_priority_and_stops_at_the_first_hit() {
    let ranked = |id: &str, parent, priority| Row { priority, ..Row::new(id).under(parent) };
    let table = Table::from_iter([
        Row { update_type: UpdateType::Server, ..Row::new("guild") },
        ranked("plain", "guild", 0),
        ranked("hall", "guild", 5),
        ranked("gift", "hall", 0),
        Row { show_type: "new".into(), ..ranked("war", "guild", 2) },
        Row { function_id: "boss".into(), ..ranked("boss", "guild", 9) },
        ranked("chat", "hall", 7),
    ]);
    for (lowest_priority_first, order) in [(false, "chat gift war"), (true, "war")] {
        let settings = Settings { lowest_priority_first, ..Settings::default() };
        let mut prototype: RedDots<Log> = RedDots::new(table.clone(), settings).unwrap();
        for id in ["plain", "gift", "war", "boss", "chat"] {
            let check = move |log: &Log, _: &_| {
                log.borrow_mut().push(id.into());
                ["plain", "war", "boss"].contains(&id)
            };
            prototype.bind(id, check).unwrap();
        }
        let mut player = std::thread::spawn(move || prototype.clone()).join().unwrap();
        player.set_locked("boss", true);
        let log = Log::default();
        let hit = player.first_hit("guild", &log, NOW).unwrap().unwrap();
        assert_eq!((hit.dot.id(), hit.state), ("war", Show::NEW.into()));
        assert_eq!(log.take().join(" "), order);
    }
}

#[test]
fn ranks_and_further_show_types_are_settings() {
    let mut show_types = ShowType::standard();
    show_types.reverse();
    show_types.insert(2, ShowType { code: Show(9), name: "gift".into() });
    let gift = Row { show_type: "Gift".into(), ..Row::new("gift").under("top") };
    let rows = [any(Row::new("top")), any(Row::new("free").under("top")), gift];
    assert!(refusal(rows.clone()).starts_with("The red dot gift has a show type that"));

    let settings = Settings { show_types, ..Settings::default() };
    let mut dots: RedDots<Show> = RedDots::new(Table::from_iter(rows), settings).unwrap();
    dots.bind("gift", |_, _| true).unwrap();
    dots.bind("free", |show, _| *show).unwrap();
    for (said, top, faults) in [(Show::NEW, 9, 0), (Show::ARROW, 1, 0), (Show(77), 9, 1)] {
        dots.refresh("free").unwrap();
        assert_eq!(dots.update(&said, NOW).faults.len(), faults);
        assert_eq!(dots.state("top").unwrap().show, Show(top));
    }
}

#[test]
fn there_are_64_show_types_at_most() {
    for (count, is_taken) in [(64, true), (65, false)] {
        let show_types =
            (0..count).map(|code| ShowType { code: Show(code), name: code.to_string() }).collect();
        let dots =
            RedDots::<()>::new(Table::default(), Settings { show_types, ..Settings::default() });
        assert_eq!(dots.is_ok(), is_taken);
    }
}

#[test]
fn mistakes_are_named() {
    let (a, b, c) = (Row::new("a"), Row::new("b"), Row::new("c"));
    let keyed = |row: &Row| Row { keyed: true, ..row.clone() };
    let chain =
        (0..100_000).map(|id| if id == 0 { Row::new(id) } else { Row::new(id).under(id - 1) });
    for (text, part) in [
        (
            refusal([c.clone().under("a"), a.clone().under("b"), b.clone().under("a")]),
            "row 2: its parents form a cycle: a → b → a.",
        ),
        (refusal([a.clone(), b.clone().under("x")]), "row 2: b has the parent x, but no row"),
        (refusal([a.clone(), b.clone(), a.clone()]), "row 3: the id a is taken"),
        (refusal([keyed(&a), keyed(&b), c.under("a").under("b")]), "row 3: c is below two"),
        (refusal([Row::new("")]), "row 1: its id is empty"),
        (refusal(chain), "row 201: 200 is more than 200 levels down"),
    ] {
        assert!(text.contains(part), "{text}");
    }

    let mut dots: RedDots = dots([keyed(&a), Row { name: "Gear".into(), ..b.under("a") }]);
    dots.set_keys("a", [1, 2]).unwrap();
    let no_check = [Error::NoCheck("b (Gear)".into())];
    assert_eq!(dots.unbound(), no_check);
    assert_eq!(dots.update(&(), NOW).faults, no_check);
    for (refused, part) in [
        (dots.bind("a", |_, _| true), "a is no leaf"),
        (dots.refresh("z"), "z is not in the table"),
        (dots.refresh(("b", 1, 2)), "b[1][2] has more keys"),
        (dots.state("b").map(drop), "Give its key"),
        (dots.add_key(("b", 1), 1), "is not a list"),
        (dots.set_keys("a", ["3", "x\ty"]), "A key cannot"),
        (dots.server_says("a", true), "update_type 1"),
    ] {
        assert!(refused.as_ref().unwrap_err().to_string().contains(part), "{refused:?}");
    }
}

#[test]
fn a_dot_says_why_it_is_lit_and_the_tree_prints() {
    let mut dots: RedDots = dots([
        any(Row::new("menu")),
        Row { keyed: true, name: "A \"<hero>\"".into(), ..any(Row::new("hero").under("menu")) },
        Row { function_id: "7".into(), ..Row::new("shop").under("menu") },
        any(Row::new("gear").under("hero").under("menu")),
    ]);
    dots.bind("gear", |_, dot| (dot.key() == Some(2)).then_some(Show::ARROW)).unwrap();
    dots.set_keys("hero", [1, 2]).unwrap();
    dots.set_locked(7, true);
    dots.update(&(), NOW);
    let why = r#"menu: arrow 1
  hero A "<hero>": arrow 1
    hero[2] A "<hero>": arrow 1
      gear[2]: arrow 1
  gear[2]: arrow 1, as above
"#;
    assert_eq!(dots.why("menu").unwrap(), why);
    assert_eq!(dots.why("shop").unwrap(), "shop: dark, locked\n");
    assert_eq!(dots.why(("gear", 9)).unwrap(), "gear[9]: dark, not in its list\n");
    assert_eq!(
        dots.causes("menu").unwrap().iter().map(|dot| dot.to_string()).collect::<Vec<_>>(),
        ["gear[2]"]
    );
    assert_eq!(dots.to_text().lines().count(), 9);
    let chart = dots.to_mermaid();
    assert_eq!((chart.matches("-->").count(), chart.matches(":::lit").count()), (8, 4));
    assert!(chart.contains(r#"n1["hero A #34;#60;hero#62;#34;: arrow 1"]:::lit"#), "{chart}");
}

#[test]
fn a_steady_frame_allocates_nothing_and_lists_reuse_their_room() {
    let mail = Row { keyed: true, ..Row::new("mail").under(1) };
    let mut dots: RedDots<u32> = dots([Row::new(1), Row::new(2).under(1), mail]);
    dots.bind(2, |count, _| *count).unwrap();
    dots.bind("mail", |_, _| false).unwrap();
    dots.subscribe(1).unwrap();
    for key in 0..1000 {
        dots.set_keys("mail", [key]).unwrap();
        dots.update(&1, NOW);
    }
    assert!(dots.subscribe(("mail", 999)).unwrap().0 < 6);
    let spent = allocation_counter::measure(|| {
        for count in 2..100 {
            dots.refresh(2).unwrap();
            assert_eq!(dots.update(&count, NOW).changes[0].state, State::from(count));
        }
    });
    assert_eq!(spent.count_total, 0);
}

#[test]
fn a_compiled_table_of_version_1_is_read_and_no_part_of_one() {
    let frozen =
        b"reddot\0\x01\x02\x011\x04Menu\0\0\0\0\0\x02-1\0\x012\0\x01\x011\x01\x02\x017\x06\0\x01";
    let gift = Row {
        update_type: UpdateType::Server,
        refresh_type: RefreshType::Day,
        function_id: "7".into(),
        priority: 3,
        keyed: true,
        ..Row::new(2).under(1)
    };
    let table = Table::from_iter([
        Row { name: "Menu".into(), show_type: "-1".into(), ..Row::new(1) },
        gift,
    ]);
    assert_eq!(table.to_bytes(), frozen);
    assert_eq!(Table::from_bytes(frozen), Ok(table));
    assert!((0..frozen.len()).all(|length| Table::from_bytes(&frozen[..length]).is_err()));
}

#[test]
fn a_number_names_only_the_id_that_it_prints_as() {
    let ids = ["7", "07", "+8", "4000000000"];
    let mut dots: RedDots<Log> = dots(ids.map(Row::new));
    for id in ids {
        dots.bind(id, |log: &Log, dot| (log.borrow_mut().push(dot.to_string()), true).1).unwrap();
    }
    let log = Log::default();
    dots.update(&Log::default(), NOW);
    assert!(dots.refresh(8).is_err() && dots.refresh((1_u64 << 32) + 7).is_err());
    dots.refresh(7).and_then(|()| dots.refresh(4_000_000_000_u32)).unwrap();
    dots.update(&log, NOW);
    assert_eq!(log.take(), ["7", "4000000000"]);
}
