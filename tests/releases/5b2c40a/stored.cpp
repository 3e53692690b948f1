// stored check FOLDER: the release's files open and agree. stored make FOLDER: writes them.
#include "stored.hpp"

int main(int argc, char** argv) {
  check(argc == 3);
  const std::filesystem::path folder = argv[2];
  if (std::string(argv[1]) == "make") {
    std::filesystem::create_directories(folder);
    visit_stored<lz::host>([&](const std::string& name, const auto& values) {
      lz::save(folder / (name + ".npy"), values);
    });
  }
  check_stored<lz::host>(folder);
}
