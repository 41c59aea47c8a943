// The JSON under /api/, which the page reads. `page/api.js` has the type of each answer.
#pragma once

#include <string>
#include <string_view>

#include "inspector/inspector.hpp"
#include "inspector/query.hpp"
#include "inspector/recorder.hpp"

namespace ambit::inspector {

struct Sources {
    Inspection& inspection;
    const Recorder& recorder;
    const Host& host;
};

/// Fails with `bad_argument` for a bad query, and otherwise for an unknown name or id.
Result<std::string> answer_api(const Sources& sources, std::string_view name, Query query);

}  // namespace ambit::inspector
