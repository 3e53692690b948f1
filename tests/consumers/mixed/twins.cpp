#include <lazuli/runtime/device.hpp>

bool first_twin();
bool second_twin();

int main() { return lazuli::device_count() == 0 || (second_twin() && first_twin()) ? 0 : 1; }
