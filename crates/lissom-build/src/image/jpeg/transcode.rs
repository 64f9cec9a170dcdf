//! Moves a JPEG's coefficients to a new file without decoding them, as `jpegtran` does.
//!
//! mozjpeg's safe wrapper has no call for this. Errors and warnings unwind with a `String`.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_ulong};
use std::mem::zeroed;
use std::panic::resume_unwind;

use mozjpeg_sys::*;

/// libjpeg's structures point at each other, so they share one box.
struct Session {
    errors: jpeg_error_mgr,
    reader: jpeg_decompress_struct,
    writer: jpeg_compress_struct,
    coefficients: *mut *mut jvirt_barray_control,
}

impl Session {
    fn read(bytes: &[u8]) -> Box<Self> {
        // SAFETY: zeroed structures are what libjpeg's constructors expect. `bytes` is read to its
        // end marker within this call, and the box keeps every address stable until `drop`.
        unsafe {
            let mut session: Box<Self> = Box::new(zeroed());
            let errors: *mut _ = jpeg_std_error(&mut session.errors);
            (*errors).error_exit = Some(fail);
            (*errors).emit_message = Some(fail_on_warning);
            (session.reader.common.err, session.writer.common.err) = (errors, errors);
            jpeg_create_decompress(&mut session.reader);
            jpeg_mem_src(&mut session.reader, bytes.as_ptr(), bytes.len() as c_ulong);
            jpeg_read_header(&mut session.reader, 1);
            session.coefficients = jpeg_read_coefficients(&mut session.reader);
            session
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // SAFETY: both calls accept a structure in any state, a zeroed one included.
        unsafe {
            jpeg_destroy_compress(&mut self.writer);
            jpeg_destroy_decompress(&mut self.reader);
        }
    }
}

/// Reads all of the image, and returns what follows it.
pub(super) fn trailer(bytes: &[u8]) -> &[u8] {
    // SAFETY: `read` installed the source.
    let unread = unsafe { (*Session::read(bytes).reader.src).bytes_in_buffer };
    &bytes[bytes.len().saturating_sub(unread)..]
}

pub(super) fn optimise(bytes: &[u8]) -> Vec<u8> {
    let session = &mut *Session::read(bytes);
    let (mut buffer, mut length) = (std::ptr::null_mut(), 0);
    // SAFETY: the coefficients live as long as the session. libjpeg leaves `length` bytes in
    // `buffer`, which it got from `malloc` and which is ours to free.
    unsafe {
        jpeg_create_compress(&mut session.writer);
        jpeg_copy_critical_parameters(&session.reader, &mut session.writer);
        jpeg_mem_dest(&mut session.writer, &mut buffer, &mut length);
        jpeg_write_coefficients(&mut session.writer, session.coefficients);
        jpeg_finish_compress(&mut session.writer);
        let output = std::slice::from_raw_parts(buffer, length as usize).to_vec();
        libc::free(buffer.cast());
        output
    }
}

extern "C-unwind" fn fail(common: &mut jpeg_common_struct) {
    // SAFETY: `read` installed the error manager.
    let code = unsafe { (*common.err).msg_code };
    let cause = match code as J_MESSAGE_CODE {
        JWRN_JPEG_EOF | JWRN_HIT_MARKER => "it ends too early".to_owned(),
        JERR_OUT_OF_MEMORY => crate::memory::run_out(),
        _ => format!("libjpeg's error {code}"),
    };
    resume_unwind(Box::new(cause))
}

extern "C-unwind" fn fail_on_warning(common: &mut jpeg_common_struct, level: c_int) {
    if level < 0 {
        fail(common);
    }
}
