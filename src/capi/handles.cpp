#include "capi/handles.hpp"

#include <array>
#include <atomic>
#include <cstdint>
#include <limits>
#include <string>

namespace ambit::capi {
namespace {

/// The other bits of a handle count its slot's lives, from 1.
constexpr unsigned slot_bits = sizeof(void*) == 4 ? 14 : 20;
constexpr std::uintptr_t slot_count = std::uintptr_t{1} << slot_bits;

struct Slot {
    /// 0 while it is free. Looking up takes no lock, so this is stored last.
    std::atomic<std::uintptr_t> handle;
    const HandleType* type;
    Object* object;
    /// While it is free: the next free slot's next handle.
    std::uintptr_t next_free;
};

// All zeros, so the pages of unused slots are never touched, and nothing is torn down at exit.
std::array<Slot, slot_count> slots;
std::uintptr_t slots_used = 0;
std::uintptr_t first_free = 0;
std::atomic_flag table_locked;

/// Held for a few instructions. WebAssembly has no `std::mutex`.
struct TableLock {
    TableLock() {
        while (table_locked.test_and_set(std::memory_order_acquire)) {
        }
    }
    TableLock(const TableLock&) = delete;
    TableLock& operator=(const TableLock&) = delete;
    ~TableLock() { table_locked.clear(std::memory_order_release); }
};

[[gnu::cold]] void explain_handle(std::uintptr_t handle, const HandleType& wanted) {
    const Slot& slot = slots[handle % slot_count];
    std::string message = "the " + std::string(wanted.name);
    if (handle == 0) {
        message += " is null";
    } else if (slot.handle.load(std::memory_order_acquire) == handle) {
        message += " is an " + std::string(slot.type->name);
    } else {
        message += " has been destroyed, or never was one";
    }
    fail(Errc::bad_argument, message);
}

}  // namespace

void* add_handle(std::unique_ptr<Object> object, const HandleType& type) {
    const TableLock lock;
    std::uintptr_t handle = first_free;
    if (handle != 0) {
        first_free = slots[handle % slot_count].next_free;
    } else if (slots_used < slot_count) {
        handle = slot_count + slots_used++;
    } else {
        fail(Errc::full, "there are " + std::to_string(slot_count) + " handles; destroy some");
        return nullptr;
    }
    Slot& slot = slots[handle % slot_count];
    slot.type = &type;
    slot.object = object.release();
    slot.handle.store(handle, std::memory_order_release);
    return reinterpret_cast<void*>(handle);  // NOLINT(performance-no-int-to-ptr)
}

Object* find_handle(const void* handle, const HandleType& type) {
    const auto number = reinterpret_cast<std::uintptr_t>(handle);
    const Slot& slot = slots[number % slot_count];
    if (number != 0 && slot.handle.load(std::memory_order_acquire) == number && slot.type == &type)
        return slot.object;
    explain_handle(number, type);
    return nullptr;
}

ambit_status destroy_handle(const void* handle, const HandleType& type) {
    if (handle == nullptr) return AMBIT_OK;
    // Declared before the lock, since its destructor may destroy other handles.
    const std::unique_ptr<Object> object(find_handle(handle, type));
    if (!object) return AMBIT_BAD_ARGUMENT;
    const TableLock lock;
    const auto number = reinterpret_cast<std::uintptr_t>(handle);
    Slot& slot = slots[number % slot_count];
    slot.handle.store(0, std::memory_order_release);
    slot.object = nullptr;
    // A slot whose lives have run out is retired, so that no handle ever comes back.
    if (number <= std::numeric_limits<std::uintptr_t>::max() - slot_count)
        slot.next_free = std::exchange(first_free, number + slot_count);
    return AMBIT_OK;
}

}  // namespace ambit::capi
