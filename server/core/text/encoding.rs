//! Reading bytes as text, and writing text back as the same kind of bytes.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_16BE, UTF_16LE};

/// How a file was saved, so that an edit can save it the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8 {
        bom: bool,
    },
    Utf16 {
        bom: bool,
        big_endian: bool,
    },
    /// A code page, such as Windows-1252 or Shift_JIS.
    Legacy(&'static encoding_rs::Encoding),
    /// A code page in which the text would not be saved as the bytes that it was read from.
    Lossy,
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
            _ if has_nul(&bytes) => return None,
            _ => match String::from_utf8(bytes) {
                Ok(text) => match text.strip_prefix('\u{feff}') {
                    Some(body) => (body.to_owned(), Self::Utf8 { bom: true }),
                    None => (text, Self::PLAIN),
                },
                Err(error) => decode_legacy(error.as_bytes()),
            },
        };
        (!has_nul(text.as_bytes())).then_some((text, encoding))
    }

    /// The bytes to save, or `None` when this encoding cannot hold the text.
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
            Self::Legacy(code_page) => {
                let (bytes, _, lossy) = code_page.encode(text);
                (!lossy).then(|| bytes.into_owned())
            }
            Self::Lossy => None,
        }
    }
}

fn has_nul(bytes: &[u8]) -> bool {
    memchr::memchr(0, bytes).is_some()
}

fn decode_legacy(bytes: &[u8]) -> (String, Encoding) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let code_page = detector.guess(None, Utf8Detection::Deny);
    let text = code_page.decode_without_bom_handling(bytes).0.into_owned();
    let encoding = Encoding::Legacy(code_page);
    if encoding.encode(&text).as_deref() == Some(bytes) {
        (text, encoding)
    } else {
        (text, Encoding::Lossy)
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
            Encoding::Legacy(encoding_rs::WINDOWS_1252),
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

    #[test]
    fn other_code_pages_are_told_apart() {
        for (code_page, text) in [
            (
                encoding_rs::WINDOWS_1251,
                "## Входные данные\n- `../общее/голос.md`\n",
            ),
            (
                encoding_rs::SHIFT_JIS,
                "## 入力\n- `../共有/文体.md` を読んでください\n",
            ),
        ] {
            let bytes = code_page.encode(text).0.into_owned();
            assert_eq!(
                Encoding::decode(bytes),
                Some((text.to_owned(), Encoding::Legacy(code_page)))
            );
        }
    }
}
