use std::io::Write;

use super::*;

const CLEAN: &str = "a {\n  b = \"x\u{A0}y\"\n}\n";

fn saved(bytes: impl Into<Vec<u8>>) -> Source {
    Source::from_bytes("saved", bytes.into()).unwrap()
}

fn streamed(bytes: Vec<u8>) -> Vec<u8> {
    let (mut lines, mut text) = (LogLines::new(io::Cursor::new(bytes)).unwrap(), String::new());
    while lines.advance().unwrap() {
        text += lines.line();
    }
    LogLines::raw_bytes(text)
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
}

#[test]
fn saved_forms_give_the_clean_text_and_come_back_whole() {
    let crlf = CLEAN.replace('\n', "\r\n");
    let prefixed: String =
        CLEAN.lines().map(|line| format!("I0102 10:11:12.000345 678 p.cc:90] {line}\n")).collect();
    let forms: [Vec<u8>; 9] = [
        crlf.clone().into(),
        CLEAN.replace('\n', "\r").into(),
        format!("\u{FEFF}{CLEAN}").into(),
        format!("\u{FEFF}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        CLEAN.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        CLEAN.replace("\n  ", "\n\u{A0}\u{A0}").into(),
        CLEAN.replace(" = ", " \x1B[1;32m=\x1B[0m ").into(),
        format!("\x1B]0;title\x07{CLEAN}").into(),
        prefixed.into(),
    ];
    for form in forms {
        let source = saved(form.clone());
        assert_eq!(source.text(), CLEAN);
        assert_eq!(source.edited([]), form);
        assert_eq!(streamed(form), CLEAN.as_bytes());
    }
}

#[test]
fn compressed_files_open() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(CLEAN.as_bytes()).unwrap();
    let gzip = gzip.finish().unwrap();
    assert_eq!(saved(gzip.clone()).text(), CLEAN);
    assert!(Source::from_bytes("cut", gzip[..gzip.len() - 9].to_vec()).is_err());

    let zstd =
        ruzstd::encoding::compress_to_vec(CLEAN.as_bytes(), ruzstd::encoding::CompressionLevel::Fastest);
    assert_eq!(saved(zstd.repeat(2)).text(), CLEAN.repeat(2));
    assert_eq!(saved([b"\x50\x2A\x4D\x18\x02\0\0\0ab".as_slice(), &zstd].concat()).text(), CLEAN);
    let cut = Source::from_bytes("cut", zstd[..zstd.len() - 9].to_vec()).unwrap_err();
    assert!(cut.to_string().starts_with("its zstd data is cut short"), "{cut}");
}

#[test]
fn places_are_those_in_the_saved_file() {
    let source = saved(
        "Look:\r\n```sh\r\nrun a very long command\r\n```\r\n```mlir\r\n[rank0]: a \x1B[1mb\r\n```\r\n```mlir\r\nc\r\n```",
    );
    assert_eq!(source.text().trim(), "a b");
    assert_eq!(position_of(&source, "b"), (6, 16));
    assert_eq!(source.skipped_blocks().map(|span| source.line_number(span.start())).collect::<Vec<_>>(), [8]);
}

#[test]
fn edits_keep_what_is_around_them() {
    let source = saved("[rank0]: a\u{A0} b  \r\n[rank0]: c\r\n");
    let edits = [(Span::new(1, 3), " "), (Span::new(4, 6), ""), (Span::at(7), "  ")];
    assert_eq!(String::from_utf8(source.edited(edits)).unwrap(), "[rank0]: a b\r\n[rank0]:   c\r\n");
}

#[test]
fn bytes_that_are_not_utf8_come_back() {
    let bytes = [b"\"n\xF6te \xFF ".as_slice(), "\u{10FFF6} é\"".as_bytes()].concat();
    let source = saved(bytes.clone());
    assert_eq!(source.raw_bytes(source.text().as_bytes().into()), bytes);
    assert_eq!(source.edited([]), bytes);
    assert_eq!(streamed(bytes.clone()), bytes);
}

#[test]
fn the_block_of_ir_is_found_in_any_markdown() {
    let trace = format!("```\n{}```\n", "at some::frame()\n".repeat(50));
    let forms = [
        format!("{trace}```\n{CLEAN}```\n"),
        format!("```llvm\n{CLEAN}{CLEAN}```\n```MLIR title=\"a\"\n{CLEAN}```\n"),
        format!("```\n{CLEAN}```").lines().map(|line| format!("> {line}\n")).collect(),
        format!("Look:\n```\n{CLEAN}```").lines().map(|line| format!("[rank0]: {line}\n")).collect(),
    ];
    for form in forms {
        assert_eq!(saved(form.as_str()).text().trim(), CLEAN.trim(), "{form}");
    }
}

#[test]
fn a_string_may_span_lines_but_a_stray_quote_does_not() {
    let spanning = "a, config=\"x\n\u{A0}y\n\x1B[0mz\u{A0}\"";
    assert_eq!(saved(format!("{spanning}\u{A0}b")).text(), format!("{} b", spanning.replace("\x1B[0m", "")));
    assert_eq!(saved("// 5\" wide\n\u{A0}a // b=\"\n\u{A0}c").text(), "// 5\" wide\n a // b=\"\n c");
}
