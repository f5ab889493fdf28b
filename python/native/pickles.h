#pragma once

#include "placard/documents.h"

namespace placard::python {

/// These take an Asset or a SceneDocument. The bytes are for another process with the same release, not for
/// storage.
template <class T>
std::string to_bytes(const T& value);
template <class T>
T from_bytes(const std::string& bytes);

}  // namespace placard::python
