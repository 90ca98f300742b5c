//! gzip and zstd, known by their first bytes.

use std::io::{self, BufRead, BufReader, Read};

use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1F, 0x8B])
}

/// A frame without content, such as `pzstd` writes before each of the others.
fn is_skippable_frame(bytes: &[u8]) -> bool {
    matches!(bytes, [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..])
}

pub(super) fn is_compressed(bytes: &[u8]) -> bool {
    is_gzip(bytes) || bytes.starts_with(&[0x28, 0xB5, 0x2F, 0xFD]) || is_skippable_frame(bytes)
}

/// The first four bytes of a stream, and the whole stream.
type Peeked<R> = io::Chain<io::Cursor<Vec<u8>>, R>;

fn peek<R: Read>(mut reader: R) -> io::Result<(Vec<u8>, Peeked<R>)> {
    let mut head = Vec::new();
    reader.by_ref().take(4).read_to_end(&mut head)?;
    Ok((head.clone(), io::Cursor::new(head).chain(reader)))
}

/// The content of a stream, decompressed if it is gzip or zstd.
pub fn decompressed<'r>(reader: impl Read + 'r) -> io::Result<Box<dyn Read + 'r>> {
    let (head, whole) = peek(reader)?;
    Ok(if is_gzip(&head) {
        Box::new(Explained("gzip", flate2::read::MultiGzDecoder::new(whole)))
    } else if is_compressed(&head) {
        Box::new(Explained("zstd", ZstdFrames { between: Some(BufReader::new(whole)), within: None }))
    } else {
        Box::new(whole)
    })
}

/// A decoder for the named format, whose errors are for users.
struct Explained<R>(&'static str, R);

impl<R: Read> Read for Explained<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.read(buffer).map_err(|error| {
            if error.raw_os_error().is_some() {
                return error;
            }
            let message =
                format!("its {0} data is cut short or damaged; `{0} -dc FILE` saves what is left", self.0);
            io::Error::new(io::ErrorKind::InvalidData, message)
        })
    }
}

/// Reads one frame after the other, as a log that was appended to has several.
struct ZstdFrames<R: BufRead> {
    between: Option<R>,
    within: Option<StreamingDecoder<Peeked<R>, FrameDecoder>>,
}

impl<R: BufRead> ZstdFrames<R> {
    fn start_frame(&mut self, reader: R) -> io::Result<()> {
        let (head, mut frame) = peek(reader)?;
        if is_skippable_frame(&head) {
            let mut header = [0; 8];
            frame.read_exact(&mut header)?;
            let length = u64::from_le_bytes(header) >> 32;
            if io::copy(&mut frame.by_ref().take(length), &mut io::sink())? < length {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            self.between = Some(frame.into_inner().1);
        } else if !head.is_empty() {
            self.within = Some(StreamingDecoder::new(frame).map_err(io::Error::other)?);
        }
        Ok(())
    }
}

impl<R: BufRead> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Some(reader) = self.between.take() {
                self.start_frame(reader)?;
                continue;
            }
            let Some(frame) = &mut self.within else { return Ok(0) };
            let count = frame.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            self.between = self.within.take().map(|frame| frame.into_inner().into_inner().1);
        }
    }
}
