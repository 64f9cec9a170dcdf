//! How a dot looks.

/// The code of a show type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Show(pub u32);

impl Show {
    /// A plain dot.
    pub const DOT: Self = Self(0);
    /// An arrow: something can be improved.
    pub const ARROW: Self = Self(1);
    /// Something is full.
    pub const FULL: Self = Self(2);
    /// Something is new.
    pub const NEW: Self = Self(3);
}

/// One way that a dot can look. A table gives it by its code or by its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShowType {
    /// What checks return and states carry.
    pub code: Show,
    /// In any letter case.
    pub name: String,
}

impl ShowType {
    /// `dot`, `arrow`, `full` and `new`, which by default rank in that order, with `new` highest.
    pub fn standard() -> Vec<Self> {
        let names = ["dot", "arrow", "full", "new"].into_iter().zip(0..);
        names.map(|(name, code)| Self { code: Show(code), name: name.into() }).collect()
    }
}

/// What a view shows, and what a check says. A `bool`, a count or a [`Show`] converts to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    /// How many things need attention. A leaf counts once, however many paths lead to it.
    pub count: u32,
    /// How it looks, if it is lit.
    pub show: Show,
}

impl State {
    /// Nothing needs attention.
    pub const DARK: Self = Self { count: 0, show: Show::DOT };

    /// Whether anything needs attention.
    pub fn is_lit(self) -> bool {
        self.count > 0
    }
}

impl From<u32> for State {
    fn from(count: u32) -> Self {
        Self { count, show: Show::DOT }
    }
}

impl From<usize> for State {
    fn from(count: usize) -> Self {
        u32::try_from(count).unwrap_or(u32::MAX).into()
    }
}

impl From<bool> for State {
    fn from(is_lit: bool) -> Self {
        u32::from(is_lit).into()
    }
}

impl From<Show> for State {
    fn from(show: Show) -> Self {
        Self { count: 1, show }
    }
}

impl From<Option<Show>> for State {
    fn from(show: Option<Show>) -> Self {
        show.map_or(Self::DARK, Self::from)
    }
}
