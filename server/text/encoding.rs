//! Reading bytes as text, and writing text back as the same kind of bytes.

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8 { bom: bool },
    Utf16 { bom: bool, big_endian: bool },
    Windows1252,
}

impl Encoding {
    pub const PLAIN: Self = Self::Utf8 { bom: false };

    /// The text without its byte order mark, or `None` when the bytes are not text.
    pub fn decode(bytes: Vec<u8>) -> Option<(String, Self)> {
        let utf16 = |body: &[u8], bom, big_endian| {
            let encoding = if big_endian { UTF_16BE } else { UTF_16LE };
            let text = encoding.decode_without_bom_handling_and_without_replacement(body)?;
            Some((text.into_owned(), Self::Utf16 { bom, big_endian }))
        };
        let (text, encoding) = match bytes.as_slice() {
            [0xff, 0xfe, body @ ..] => utf16(body, true, false)?,
            [0xfe, 0xff, body @ ..] => utf16(body, true, true)?,
            [1..=127, 0, _, 0, ..] => utf16(&bytes, false, false)?,
            [0, 1..=127, 0, _, ..] => utf16(&bytes, false, true)?,
            _ => match String::from_utf8(bytes) {
                Ok(text) => match text.strip_prefix('\u{feff}') {
                    Some(body) => (body.to_owned(), Self::Utf8 { bom: true }),
                    None => (text, Self::PLAIN),
                },
                Err(error) => (
                    WINDOWS_1252
                        .decode_without_bom_handling(error.as_bytes())
                        .0
                        .into(),
                    Self::Windows1252,
                ),
            },
        };
        (!text.contains('\0')).then_some((text, encoding))
    }

    /// The bytes to save, or `None` when this encoding lacks one of the characters.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let marked = |bom: bool| {
            if bom {
                format!("\u{feff}{text}")
            } else {
                text.to_owned()
            }
        };
        match self {
            Self::Utf8 { bom } => Some(marked(bom).into_bytes()),
            Self::Utf16 { bom, big_endian } => {
                let order = if big_endian {
                    u16::to_be_bytes
                } else {
                    u16::to_le_bytes
                };
                Some(marked(bom).encode_utf16().flat_map(order).collect())
            }
            Self::Windows1252 => {
                let (bytes, _, lossy) = WINDOWS_1252.encode(text);
                (!lossy).then(|| bytes.into_owned())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_round_trips() {
        let utf16 = [(true, true), (true, false), (false, true), (false, false)];
        let utf16 = utf16.map(|(bom, big_endian)| Encoding::Utf16 { bom, big_endian });
        for encoding in [
            Encoding::PLAIN,
            Encoding::Utf8 { bom: true },
            Encoding::Windows1252,
        ]
        .into_iter()
        .chain(utf16)
        {
            let text = "# Résumé “x”\r\n";
            assert_eq!(
                Encoding::decode(encoding.encode(text).unwrap()),
                Some((text.to_owned(), encoding))
            );
        }
    }

    #[test]
    fn binary_is_not_text() {
        assert_eq!(Encoding::decode(b"\x89PNG\r\n\0\0\0".to_vec()), None);
    }
}
