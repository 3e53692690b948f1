// Catch2's own exit codes differ between its versions, and can make failures look like a skip.
#include <catch2/catch_session.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>

namespace {

constexpr int skipped_status = 77;

struct tally : Catch::EventListenerBase {
  using EventListenerBase::EventListenerBase;

  void testRunEnded(const Catch::TestRunStats& stats) override {
    const Catch::Counts& cases = stats.totals.testCases;
    all_skipped = cases.skipped > 0 && cases.skipped == cases.total();
  }

  static inline bool all_skipped = false;
};

} // namespace

CATCH_REGISTER_LISTENER(tally)

int main(int argc, char** argv) {
  const int status = Catch::Session().run(argc, argv);
  if (tally::all_skipped) {
    return skipped_status;
  }
  return status == 0 ? 0 : 1;
}
