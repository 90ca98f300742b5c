use std::io::Write;

use super::*;

const CLEAN: &str = "a {\n  b = \"x\u{A0}y\"\n}\n";

fn saved(bytes: impl Into<Vec<u8>>) -> Source {
    Source::from_bytes("saved", bytes.into()).unwrap()
}

fn streamed(bytes: Vec<u8>) -> Vec<u8> {
    let (mut lines, mut text) = (LogLines::new(io::Cursor::new(bytes)).unwrap(), Vec::new());
    while lines.advance().unwrap() {
        text.extend(lines.bytes());
    }
    text
}

fn position_of(source: &Source, part: &str) -> (usize, usize) {
    let position = source.position(source.text().find(part).unwrap());
    (position.line, position.column)
}

#[test]
fn positions_count_characters_and_survive_splitting() {
    let source = Source::new("a", "x\néé = 1\nlast");
    assert_eq!(source.position(7), Position { line: 2, column: 4 });
    assert_eq!(source.position(999), Position { line: 3, column: 5 });
    let part = source.part(Span::new(2, 15));
    assert_eq!(part.position(5), Position { line: 2, column: 4 });
    assert_eq!(part.line(3).map(|line| part.slice(line)), Some("last"));
}

#[test]
fn offsets_lead_to_the_saved_file_and_back() {
    let source = saved("\u{FEFF}a\r\n\x1B[1mbc\x1B[0m d");
    assert_eq!(source.text(), "a\nbc d");
    assert_eq!(source.saved_span(Span::new(2, 4)), Span::new(10, 12));
    assert_eq!([0, 7, 11, 14, 99].map(|at| source.offset_of_saved(at)), [0, 2, 3, 4, 6]);
    assert_eq!(position_of(&source, "\n"), (1, 2));
}

#[test]
fn saved_forms_give_the_clean_text_and_come_back_whole() {
    let crlf = CLEAN.replace('\n', "\r\n");
    let forms: [Vec<u8>; 8] = [
        crlf.clone().into(),
        CLEAN.replace('\n', "\r").into(),
        format!("\u{FEFF}{CLEAN}").into(),
        format!("\u{FEFF}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("\u{FEFF}{CLEAN}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        CLEAN.replace("\n  ", "\n\u{A0}\u{A0}").into(),
        CLEAN.replace(" = ", " \x1B[1;32m=\x1B[0m ").into(),
        format!("\x1B]0;title\x07{CLEAN}").into(),
    ];
    for form in forms {
        let source = saved(form.clone());
        assert_eq!(source.text(), CLEAN);
        assert_eq!(source.edited([]), form);
        assert_eq!(streamed(form), CLEAN.as_bytes());
    }
}

#[test]
fn compressed_files_open_unless_they_are_damaged() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(CLEAN.as_bytes()).unwrap();
    let gzip = gzip.finish().unwrap();
    assert_eq!(saved([&gzip[..], &gzip, &[0; 500]].concat()).text(), CLEAN.repeat(2));
    assert!(Source::from_bytes("cut", gzip[..gzip.len() - 9].to_vec()).is_err());
    assert!(Source::from_bytes("more", [&gzip[..], b"\0\0more"].concat()).is_err());

    let mut zstd = zstd::Encoder::new(Vec::new(), 1).unwrap();
    zstd.include_checksum(true).unwrap();
    zstd.write_all(CLEAN.as_bytes()).unwrap();
    let mut zstd = zstd.finish().unwrap();
    assert_eq!(saved(zstd.repeat(2)).text(), CLEAN.repeat(2));
    assert_eq!(saved([b"\x50\x2A\x4D\x18\x02\0\0\0ab".as_slice(), &zstd].concat()).text(), CLEAN);
    let cut = Source::from_bytes("cut", zstd[..zstd.len() - 9].to_vec()).unwrap_err();
    assert!(cut.to_string().starts_with("its zstd data is cut short"), "{cut}");
    *zstd.last_mut().unwrap() ^= 1;
    assert!(Source::from_bytes("checksum", zstd).is_err());
}

#[test]
fn a_binary_file_keeps_its_bytes_and_has_no_text() {
    let source = saved(*b"ML\xEFR\r\n\xFF");
    assert_eq!((source.content().format(), source.text()), (Format::MlirBytecode, ""));
    assert_eq!(source.content().bytes()[..], *b"ML\xEFR\r\n\xFF");
    assert_eq!(Format::of(b"a short text\0\0\0\0\0\0"), Format::Text);
    assert_eq!(Format::of(b"U\0T\0F\0-\x001\x006\0"), Format::Binary);
}

#[test]
fn places_lead_through_every_step_to_the_saved_file() {
    let source = saved("x\r\n> a\u{A0} \x1B[1mb  \r\n> c\r\n");
    let part = source.part(Span::new(2, source.text().len()));
    let part = part.replacing([(Span::new(0, 2), ""), (Span::new(9, 11), "")]);
    assert_eq!(part.text(), "a  b  \nc\n");
    assert_eq!([position_of(&part, "b"), position_of(&part, "c")], [(2, 10), (3, 3)]);
    let edits = [(Span::new(1, 3), " "), (Span::new(4, 6), ""), (Span::at(7), "  ")];
    assert_eq!(part.edited(edits), b"x\r\n> a \x1B[1mb\r\n>   c\r\n");
}

#[test]
fn an_edit_keeps_the_damage_in_utf16() {
    let file = |gap: &str| {
        let units = "\u{FEFF}😀".encode_utf16().chain([0xD800]).chain(gap.encode_utf16()).chain([0xDC00]);
        units.flat_map(u16::to_le_bytes).chain([b'x']).collect::<Vec<u8>>()
    };
    let source = saved(file("a   b"));
    assert_eq!(source.edited([(Span::new(8, 11), " ")]), file("a b"));
}

#[test]
fn bytes_that_are_not_utf8_become_escapes_and_stay_in_the_file() {
    let bytes = [b"\"n\xF6te \\\xFF ".as_slice(), "\u{FFFD} é\"".as_bytes()].concat();
    let source = saved(bytes.clone()).with_escapes(|byte| format!("\\{byte:X}")).unwrap();
    assert_eq!(source.text(), "\"n\\F6te \\\\\\FF \u{FFFD} é\"");
    assert_eq!(position_of(&source, "te"), (1, 4));
    assert_eq!(source.edited([]), bytes);
    assert_eq!(streamed(bytes.clone()), bytes);
}

#[test]
fn a_string_may_span_lines_but_a_stray_quote_does_not() {
    for string in ["a, config=\"x\r\n\u{A0}y\n\x1B[0mz\u{A0}\"", "config='\u{A0}'"] {
        assert_eq!(saved(format!("{string}\u{A0}b")).text(), format!("{string} b"));
    }
    assert_eq!(saved("// 5\" wide\n\u{A0}a // b=\"\n\u{A0}c").text(), "// 5\" wide\n a // b=\"\n c");
}
