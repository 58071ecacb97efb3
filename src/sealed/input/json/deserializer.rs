//! Feeds derived structs from JSON, and hands them the values that they leave unparsed as text, numbers among them.

use std::borrow::Cow;
use std::fmt;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::borrowed::RAW_JSON;
use crate::sealed::model::json::skip::{
    ScannedKey, Stop, after_space, closer_of, literal_end, scan_key, scan_string, value_end,
};

/// Some structs hold themselves, and each level takes much of the stack.
const MAX_STRUCT_DEPTH: usize = 64;

pub(crate) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Stop> {
    let mut cursor = Cursor { text, at: after_space(text.as_bytes(), 0), depth: 0 };
    let value = match T::deserialize(&mut cursor) {
        Err(UNPLACED) => return Err(Stop::At(cursor.at)),
        parsed => parsed?,
    };
    let end = after_space(text.as_bytes(), cursor.at);
    if end < text.len() {
        return Err(Stop::At(end));
    }
    Ok(value)
}

/// A value of the wrong type is reported by derived code, which does not know the place.
const UNPLACED: Stop = Stop::At(usize::MAX);

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("unexpected JSON")
    }
}

impl std::error::Error for Stop {}

impl de::Error for Stop {
    fn custom<T>(_: T) -> Self {
        UNPLACED
    }
}

/// Between calls, `at` is the start of a value or the end of one.
struct Cursor<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline(always)]
    fn take(&mut self, end: usize) -> &'a str {
        let taken = self.text.get(self.at..end).unwrap_or_default();
        self.at = end;
        taken
    }

    fn skip(&mut self) -> Result<&'a str, Stop> {
        Ok(self.take(value_end(self.text.as_bytes(), self.at, self.depth)?))
    }

    fn string(&mut self) -> Result<JsonString<'a>, Stop> {
        let scanned = scan_string(self.text.as_bytes(), self.at)?;
        Ok(JsonString { quoted: self.take(scanned.end), has_escapes: scanned.has_escapes })
    }

    #[inline(always)]
    fn skip_space(&mut self) {
        self.at = after_space(self.text.as_bytes(), self.at);
    }

    /// Moves on to the key's value.
    fn key(&mut self) -> Result<JsonString<'a>, Stop> {
        let ScannedKey { key, value_start } = scan_key(self.text.as_bytes(), self.at)?;
        let quoted = self.take(key.end);
        self.at = value_start;
        Ok(JsonString { quoted, has_escapes: key.has_escapes })
    }

    fn open(&mut self, opener: u8) -> Result<Entries<'_, 'a>, Stop> {
        if self.peek() != Some(opener) || self.depth == MAX_STRUCT_DEPTH {
            return Err(Stop::At(self.at));
        }
        self.at += 1;
        self.depth += 1;
        Ok(Entries { cursor: self, closer: closer_of(opener), is_first: true })
    }
}

impl<'a> de::Deserializer<'a> for &mut Cursor<'a> {
    type Error = Stop;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Stop> {
        if self.peek() == Some(b'"') {
            return self.string()?.deserialize_any(visitor);
        }
        match self.take(literal_end(self.text.as_bytes(), self.at)?) {
            "true" => visitor.visit_bool(true),
            "false" => visitor.visit_bool(false),
            _ => Err(UNPLACED),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Stop> {
        if self.peek() != Some(b'n') {
            return visitor.visit_some(self);
        }
        self.skip()?;
        visitor.visit_none()
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_seq(self.open(b'[')?)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_map(self.open(b'{')?)
    }

    fn deserialize_struct<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Stop> {
        self.deserialize_map(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, name: &str, visitor: V) -> Result<V::Value, Stop> {
        if name == RAW_JSON {
            visitor.visit_newtype_struct(BorrowedStrDeserializer::new(self.skip()?))
        } else {
            visitor.visit_newtype_struct(self)
        }
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.skip()?;
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct tuple tuple_struct
        enum identifier
    }
}

struct JsonString<'a> {
    quoted: &'a str,
    has_escapes: bool,
}

impl<'a> JsonString<'a> {
    fn inner(&self) -> &'a str {
        self.quoted.get(1..self.quoted.len() - 1).unwrap_or_default()
    }

    fn unescaped(&self) -> Result<Cow<'a, str>, Stop> {
        if !self.has_escapes {
            return Ok(self.inner().into());
        }
        serde_json::from_str(self.quoted).map(Cow::Owned).map_err(|_| UNPLACED)
    }
}

impl<'a> de::Deserializer<'a> for JsonString<'a> {
    type Error = Stop;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Stop> {
        match self.unescaped()? {
            Cow::Borrowed(text) => visitor.visit_borrowed_str(text),
            Cow::Owned(text) => visitor.visit_str(&text),
        }
    }

    /// No field's name needs an escape.
    fn deserialize_identifier<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_str(self.inner())
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum ignored_any
    }
}

/// An open list or object.
struct Entries<'c, 'a> {
    cursor: &'c mut Cursor<'a>,
    closer: u8,
    is_first: bool,
}

impl Entries<'_, '_> {
    /// Moves to the next entry. False when there is none, and the closing bracket was passed instead.
    fn advance(&mut self) -> Result<bool, Stop> {
        let cursor = &mut *self.cursor;
        cursor.skip_space();
        let next = cursor.peek();
        if next == Some(self.closer) {
            cursor.at += 1;
            cursor.depth -= 1;
            return Ok(false);
        }
        if self.is_first {
            self.is_first = false;
            return Ok(true);
        }
        if next != Some(b',') {
            return Err(Stop::At(cursor.at));
        }
        cursor.at += 1;
        cursor.skip_space();
        Ok(true)
    }
}

impl<'a> SeqAccess<'a> for Entries<'_, 'a> {
    type Error = Stop;

    fn next_element_seed<T: DeserializeSeed<'a>>(&mut self, seed: T) -> Result<Option<T::Value>, Stop> {
        if self.advance()? { seed.deserialize(&mut *self.cursor).map(Some) } else { Ok(None) }
    }
}

impl<'a> MapAccess<'a> for Entries<'_, 'a> {
    type Error = Stop;

    fn next_key_seed<K: DeserializeSeed<'a>>(&mut self, seed: K) -> Result<Option<K::Value>, Stop> {
        if self.advance()? { seed.deserialize(self.cursor.key()?).map(Some) } else { Ok(None) }
    }

    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Result<V::Value, Stop> {
        seed.deserialize(&mut *self.cursor)
    }
}
