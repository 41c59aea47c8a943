#include <cmath>

#include "ambit/virtual_entities.hpp"

namespace ambit {

Result<std::string> cell_key(double x, double y, double cell_size) {
    if (std::isnan(cell_size) || cell_size <= 0)
        return Error{Errc::out_of_range, "the cell size must be above 0"};
    std::string key;
    for (const double coordinate : {x, y}) {
        const double cell = std::floor(coordinate / cell_size);
        if (std::isnan(cell) || cell < -0x1p63 || cell >= 0x1p63)
            return Error{Errc::out_of_range, "the cell's numbers must be finite and fit an int64"};
        if (!key.empty()) key += ':';
        key += std::to_string(static_cast<std::int64_t>(cell));
    }
    return key;
}

}  // namespace ambit
