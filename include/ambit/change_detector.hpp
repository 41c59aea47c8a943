// The dirty mask, the shadow buffer and the audit. They know nothing of schemas and need no
// library, so the server's `ChangeTracker` and the Unreal plugin's peers are both built on them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ambit {

/// Members are a few bytes long, for which a call to `memcmp` costs more than the comparison.
inline bool same_bytes(const void* left, const void* right, std::size_t size) {
    const auto* a = static_cast<const std::byte*>(left);
    const auto* b = static_cast<const std::byte*>(right);
    const auto same_at = [&]<class Word>(std::size_t at, Word /*width*/) {
        return std::memcmp(a + at, b + at, sizeof(Word)) == 0;
    };
    if (size >= 8) {
        for (std::size_t at = 0; at + 8 < size; at += 8) {
            if (!same_at(at, std::uint64_t{})) return false;
        }
        return same_at(size - 8, std::uint64_t{});
    }
    if (size >= 4) return same_at(0, std::uint32_t{}) && same_at(size - 4, std::uint32_t{});
    if (size >= 2) return same_at(0, std::uint16_t{}) && a[size - 1] == b[size - 1];
    return size == 0 || *a == *b;
}

/// Where the copy of one value is kept, for each object.
struct ShadowCell {
    /// It always has one size, and `place` is its offset in the object's row. Otherwise that is its
    /// place among the object's texts.
    bool flat = true;
    std::size_t place = 0;
};

/// The cells that the objects of one kind have.
struct ShadowLayout {
    std::size_t flat_bytes = 0, text_count = 0;

    ShadowCell add_flat(std::size_t size) {
        return {true, std::exchange(flat_bytes, flat_bytes + size)};
    }
    ShadowCell add_text() { return {false, text_count++}; }
};

/// Objects' values as they were last written. Each object has a slot. Its flat cells are packed
/// into one row, so that comparing all objects reads this memory straight through.
class ShadowBuffer {
public:
    /// The layout must be the same each time.
    void resize(std::size_t slots, ShadowLayout layout) {
        layout_ = layout;
        flat_.resize(slots * layout.flat_bytes);
        texts_.resize(slots * layout.text_count);
    }

    const std::byte* row(std::uint32_t slot) const {
        return flat_.data() + slot * layout_.flat_bytes;
    }
    std::byte* row(std::uint32_t slot) { return flat_.data() + slot * layout_.flat_bytes; }

    /// For these two, the bytes of a flat cell must be of its size.
    bool holds(std::uint32_t slot, ShadowCell cell, std::string_view bytes) const {
        if (cell.flat) return same_bytes(bytes.data(), row(slot) + cell.place, bytes.size());
        const std::string& text = texts_[slot * layout_.text_count + cell.place];
        constexpr std::size_t short_text_max = 32;
        if (bytes.size() > short_text_max) return bytes == text;
        return bytes.size() == text.size() && same_bytes(bytes.data(), text.data(), text.size());
    }
    void keep(std::uint32_t slot, ShadowCell cell, std::string_view bytes) {
        if (cell.flat) {
            std::memcpy(row(slot) + cell.place, bytes.data(), bytes.size());
        } else {
            texts_[slot * layout_.text_count + cell.place] = bytes;
        }
    }

private:
    ShadowLayout layout_;
    std::vector<std::byte> flat_;
    std::vector<std::string> texts_;
};

/// A member's place among those of its kind of object.
using MemberIndex = std::uint16_t;

class ChangeDetector;

/// Ties one member of an attached object to its dirty bit. The tie belongs to the member's address,
/// so it is never copied or moved, and destroying it detaches the object.
class DirtyMark {
public:
    DirtyMark() = default;
    DirtyMark(const DirtyMark&) = delete;
    DirtyMark& operator=(const DirtyMark&) = delete;
    ~DirtyMark();

    bool is_tied() const { return detector_ != nullptr; }
    /// Does nothing while the object is not attached.
    void set() noexcept;

private:
    friend class ChangeDetector;

    ChangeDetector* detector_ = nullptr;
    std::uint32_t slot_ = 0;
    MemberIndex member_ = 0;
};

/// The dirty mask of some objects, and the order in which their changes are looked for.
class ChangeDetector {
public:
    ChangeDetector(const ChangeDetector&) = delete;
    ChangeDetector& operator=(const ChangeDetector&) = delete;

protected:
    explicit ChangeDetector(std::size_t member_count) : member_count_(member_count) {}
    virtual ~ChangeDetector() = default;

    /// A tied mark is being destroyed, and so is its object. Untie the object's other marks.
    virtual void lose(std::uint32_t slot) = 0;

    void add_slot() {
        ++slot_count_;
        dirty_.resize(slot_count_ * member_count_);
    }
    /// With `tied` false, it unties the mark.
    void tie(DirtyMark& link, std::uint32_t slot, MemberIndex member, bool tied) {
        link.detector_ = tied ? this : nullptr;
        link.slot_ = slot;
        link.member_ = member;
    }
    void mark(std::uint32_t slot, MemberIndex member) {
        if (std::exchange(dirty_[slot * member_count_ + member], std::uint8_t{1}) == 0)
            marks_.push_back({slot, member});
    }
    bool is_marked(std::uint32_t slot, MemberIndex member) const {
        return dirty_[slot * member_count_ + member] != 0;
    }

    /// Writes what is marked, then what is compared, and then audits.
    ///
    /// `write_if_changed(slot, member)` says whether the member differed from its shadow. It is
    /// asked about empty slots too, since a mark may outlive its object. `write_compared()` does
    /// the same for all the members that nobody marks. `unmarked(slot, member)` is told of each
    /// member in `audited` that changed without a mark.
    template <class WriteIfChanged, class WriteCompared, class Unmarked>
    void detect(WriteIfChanged write_if_changed, WriteCompared write_compared,
                std::span<const MemberIndex> audited, Unmarked unmarked) {
        for (const Mark marked : marks_) {
            dirty_[marked.slot * member_count_ + marked.member] = 0;
            write_if_changed(marked.slot, marked.member);
        }
        marks_.clear();
        write_compared();
        // Everything that was marked has been written, so whatever still differs was not marked.
        for (std::uint32_t slot = 0; !audited.empty() && slot < slot_count_; ++slot) {
            for (const MemberIndex member : audited) {
                if (write_if_changed(slot, member)) unmarked(slot, member);
            }
        }
    }

private:
    friend class DirtyMark;

    struct Mark {
        std::uint32_t slot = 0;
        MemberIndex member = 0;
    };

    std::size_t member_count_, slot_count_ = 0;
    /// One flag for each slot and member: it is in `marks_`.
    std::vector<std::uint8_t> dirty_;
    std::vector<Mark> marks_;
};

inline DirtyMark::~DirtyMark() {
    if (detector_ != nullptr) detector_->lose(slot_);
}

inline void DirtyMark::set() noexcept {
    if (detector_ != nullptr) detector_->mark(slot_, member_);
}

}  // namespace ambit
