#include "api/module.h"

#include <utility>

namespace shlc {

Unit::Question Unit::questionOf(const IncludeRequest& request) {
  return {std::string(request.name), std::string(request.includer), request.angled};
}

PreprocessOptions Unit::recording() {
  PreprocessOptions options = options_;
  if (IncludeHandler host = std::exchange(options_.include, {})) {
    options.include = [this, host = std::move(host)](const IncludeRequest& request) {
      return answers_[questionOf(request)] = host(request);
    };
  }
  return options;
}

PreprocessOptions Unit::replaying() const {
  PreprocessOptions options = options_;
  options.include = [this](const IncludeRequest& request) {
    const auto answer = answers_.find(questionOf(request));
    return answer != answers_.end() ? answer->second : IncludeResult();
  };
  return options;
}

}  // namespace shlc
