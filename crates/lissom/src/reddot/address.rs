//! How a dot is named: by its id, and a key for each keyed list that it is in.

use std::fmt;
use std::str::FromStr;

/// Parts an id from its keys, and keys from each other.
pub(super) const SEPARATOR: char = '\t';

/// An id, a key, or an id with its keys, outermost first: `104`, `"mail"`, `("hero.equip", 7)`.
///
/// A number and its digits as text are the same. Calls that change dots also take an address that
/// lacks its last keys, and act on every item.
pub trait Address {
    /// Lends the address as text, with a tab before each key.
    fn with_text<T>(&self, read: impl FnOnce(&str) -> T) -> T;

    /// The address as a number, if it is one. That only makes it quicker to find.
    fn number(&self) -> Option<u32> {
        None
    }
}

impl Address for str {
    fn with_text<T>(&self, read: impl FnOnce(&str) -> T) -> T {
        read(self)
    }
}

impl Address for String {
    fn with_text<T>(&self, read: impl FnOnce(&str) -> T) -> T {
        read(self)
    }
}

impl Address for Dot {
    fn with_text<T>(&self, read: impl FnOnce(&str) -> T) -> T {
        read(&self.0)
    }
}

impl<Inner: Address + ?Sized> Address for &Inner {
    fn with_text<T>(&self, read: impl FnOnce(&str) -> T) -> T {
        (**self).with_text(read)
    }

    fn number(&self) -> Option<u32> {
        (**self).number()
    }
}

macro_rules! numbers {
    ($($number:ty),+) => {$(
        impl Address for $number {
            fn with_text<T>(&self, read: impl FnOnce(&str) -> T) -> T {
                read(itoa::Buffer::new().format(*self))
            }

            fn number(&self) -> Option<u32> {
                u32::try_from(*self as i64).ok()
            }
        }
    )+};
}
numbers!(i32, i64, u8, u16, u32, u64, usize);

macro_rules! tuple {
    ($($key:ident $place:tt),+) => {
        impl<Id: Address, $($key: Address),+> Address for (Id, $($key),+) {
            fn with_text<T>(&self, read: impl FnOnce(&str) -> T) -> T {
                let mut text = self.0.with_text(str::to_owned);
                $(
                    text.push(SEPARATOR);
                    self.$place.with_text(|key| text.push_str(key));
                )+
                read(&text)
            }
        }
    };
}
tuple!(A 1);
tuple!(A 1, B 2);
tuple!(A 1, B 2, C 3);

/// The whole address of one dot. It prints as `hero.equip[7]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dot(pub(super) String);

impl Dot {
    /// The address as text, with a tab before each key. It is an [`Address`] too.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Its id in the table.
    pub fn id(&self) -> &str {
        split(&self.0, 0).0
    }

    /// Its key in each list that it is in, outermost first.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.split(SEPARATOR).skip(1)
    }

    /// Its key in the innermost list, if it has one of this type.
    pub fn key<Key: FromStr>(&self) -> Option<Key> {
        self.keys().last()?.parse().ok()
    }
}

impl fmt::Display for Dot {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.id())?;
        self.keys().try_for_each(|key| write!(out, "[{key}]"))
    }
}

/// Cuts an address after its id and so many keys. The rest starts with a separator, or is empty.
pub(super) fn split(address: &str, keys: u32) -> (&str, &str) {
    let mut cuts = (0..address.len()).filter(|&at| address.as_bytes()[at] == SEPARATOR as u8);
    // `split_at` would bring Unicode's tables into WebAssembly, for the message of its panic.
    cuts.nth(keys as usize).and_then(|at| address.split_at_checked(at)).unwrap_or((address, ""))
}

pub(super) fn count_keys(address: &str) -> u32 {
    address.bytes().filter(|&byte| byte == SEPARATOR as u8).count() as u32
}
