//! Reading bytes as text, and writing text back as the same kind of bytes.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_16BE, UTF_16LE};

/// How a file was saved, so that an edit can save it the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8 {
        bom: bool,
    },
    /// With its byte order mark. Without one, it cannot be told from a file that is not text.
    Utf16 {
        big_endian: bool,
    },
    /// A code page, such as Windows-1252 or Shift_JIS.
    Legacy(&'static encoding_rs::Encoding),
    /// The text would not be saved as the bytes that it was read from.
    Lossy(&'static encoding_rs::Encoding),
}

impl Encoding {
    pub const PLAIN: Self = Self::Utf8 { bom: false };

    /// The text without its byte order mark, or `None` when the bytes are not text.
    pub fn decode(bytes: Vec<u8>) -> Option<(String, Self)> {
        let (text, encoding) = match String::from_utf8(bytes) {
            Ok(text) => match text.strip_prefix('\u{feff}') {
                Some(body) => (body.to_owned(), Self::Utf8 { bom: true }),
                None => (text, Self::PLAIN),
            },
            Err(error) => decode_other(error.as_bytes()),
        };
        (!text.contains('\0')).then_some((text, encoding))
    }

    /// The name of the encoding, if that is only a guess from the bytes.
    pub fn guessed(self) -> Option<&'static str> {
        match self {
            Self::Legacy(guess) | Self::Lossy(guess) => Some(guess.name()),
            Self::Utf8 { .. } | Self::Utf16 { .. } => None,
        }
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
            Self::Utf16 { big_endian } => {
                let order = if big_endian {
                    u16::to_be_bytes
                } else {
                    u16::to_le_bytes
                };
                Some(marked(true).encode_utf16().flat_map(order).collect())
            }
            Self::Legacy(code_page) => {
                let (bytes, _, lossy) = code_page.encode(text);
                (!lossy).then(|| bytes.into_owned())
            }
            Self::Lossy(_) => None,
        }
    }
}

/// A byte order mark wins over the detector's guess.
fn decode_other(bytes: &[u8]) -> (String, Encoding) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, used, _) = detector.guess(None, Utf8Detection::Deny).decode(bytes);
    let encoding = if used == UTF_16BE || used == UTF_16LE {
        Encoding::Utf16 {
            big_endian: used == UTF_16BE,
        }
    } else {
        Encoding::Legacy(used)
    };
    let saves_the_same = encoding.encode(&text).as_deref() == Some(bytes);
    (
        text.into_owned(),
        if saves_the_same {
            encoding
        } else {
            Encoding::Lossy(used)
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_round_trips() {
        let utf16 = [true, false].map(|big_endian| Encoding::Utf16 { big_endian });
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
