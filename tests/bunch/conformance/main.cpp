#include <cstdlib>
#include <fstream>
#include <iostream>

#include "cases.hpp"

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: ambit-conformance FILE\n";
        return 2;
    }
    std::ifstream file(argv[1]);
    return ambit::conformance::run_cases(file, std::cout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
