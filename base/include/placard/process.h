#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace placard {

// What a program such as `placard` needs of the operating system.

/// The CPUs that this process may run on, or as many as its container's quota pays for.
int default_thread_count();

/// Suits the whole process to writing many pictures. The allocator keeps picture-sized blocks, more files may
/// be open, and a file size limit fails a write instead of killing the process.
void tune_process_for_pictures();

bool is_terminal(std::FILE* file);

/// If `file` is a pipe, makes it as deep as allowed, so that a frame takes fewer trips through it.
void deepen_pipe(std::FILE* file);

/// Writes and flushes. A failure throws an Error that calls the stream by `name`.
void write_stream(std::string_view bytes, std::FILE* stream, const std::string& name);

}  // namespace placard
