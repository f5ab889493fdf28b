#pragma once

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// The calls that not every operating system has.

namespace placard::io {

/// Pushes a file's bytes to the file system, which may only now find that it is full. False,
/// with errno, if so.
bool commit_to_disk(std::FILE* file);

/// A new file to write, which has no name and vanishes when it is closed. Null where there can be none.
std::FILE* create_unnamed_file(const std::filesystem::path& folder);
/// Gives such a file a name that is free. False, with errno, if it cannot.
bool name_file(std::FILE* file, const std::filesystem::path& path);
void set_permissions(std::FILE* file, std::filesystem::perms permissions);
/// Whether it is marked so, even for a user who may write to anything, or this user may not write to it.
bool is_read_only(const std::filesystem::path& path);

std::size_t open_file_limit();

/// Has a child of `fork` call this before it goes on.
void call_in_forked_child(void (*function)());

std::optional<std::string> environment_value(const char* name);
void set_environment(const char* name, const char* value);

bool runs_as_root();
std::string processor_name();

/// Returns the running program's path, or an empty one if that cannot be told.
std::filesystem::path program_path();

/// Runs a program from PATH, with no shell, until it ends or `patience` does. False if it cannot be started.
bool run_program(std::vector<std::string> command, const std::filesystem::path& output,
                 const std::filesystem::path& errors, std::chrono::seconds patience);

}  // namespace placard::io
