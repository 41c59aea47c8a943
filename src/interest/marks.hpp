#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace ambit::interest {

/// A set of entities, some of them starred, that takes no time to empty.
class Marks {
public:
    void start(std::size_t entities) {
        mark_ += 2;
        if (mark_ == 0) {
            marks_.clear();
            mark_ = 2;
        }
        if (marks_.size() < entities) marks_.resize(entities);
    }
    bool has(std::uint32_t entity) const { return marks_[entity] >= mark_; }
    bool starred(std::uint32_t entity) const { return marks_[entity] > mark_; }
    void add(std::uint32_t entity) { marks_[entity] = mark_; }
    void add(std::span<const std::uint32_t> entities) {
        const std::uint32_t mark = mark_;
        for (const std::uint32_t entity : entities) marks_[entity] = mark;
    }
    /// Leaves only the unmarked, in order. Which those are is too irregular to branch on.
    void remove_from(std::vector<std::uint32_t>& entities) const {
        const std::uint32_t mark = mark_;
        std::size_t count = 0;
        for (const std::uint32_t entity : entities) {
            entities[count] = entity;
            count += marks_[entity] < mark ? 1 : 0;
        }
        entities.resize(count);
    }
    void star(std::uint32_t entity) { marks_[entity] = mark_ + 1; }
    void remove(std::uint32_t entity) { marks_[entity] = 0; }

private:
    std::vector<std::uint32_t> marks_;
    std::uint32_t mark_ = 0;
};

}  // namespace ambit::interest
