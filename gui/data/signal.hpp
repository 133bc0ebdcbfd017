#pragma once

#include <QObject>
#include <QPointer>
#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

namespace racktwin::gui {

/// Calls its listeners in turn. A listener is dropped with its owner. Unlike a Qt signal it needs no moc.
template <class... Arguments>
class Signal {
 public:
  void listen(QObject* owner, std::function<void(Arguments...)> listener) {
    std::erase_if(listeners_, [](const auto& entry) { return entry.first.isNull(); });
    listeners_.emplace_back(owner, std::move(listener));
  }

  void operator()(Arguments... arguments) const {
    // A listener may add another.
    for (const auto& [owner, listener] : std::vector(listeners_)) {
      if (!owner.isNull()) listener(arguments...);
    }
  }

 private:
  std::vector<std::pair<QPointer<QObject>, std::function<void(Arguments...)>>> listeners_;
};

}  // namespace racktwin::gui
