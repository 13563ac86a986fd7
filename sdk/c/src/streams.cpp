// Leads `std::cout` and its kin to the log. `towbar build` defines TB_STREAMS if a project names
// them.

#ifdef TB_STREAMS

#include <cstdio>
#include <iostream>

extern "C" int tb_fputc(int character, FILE *file);

namespace {

class ToLog : public std::streambuf {
public:
    ToLog(std::ostream &stream, FILE *file) : file(file) { stream.rdbuf(this); }

private:
    FILE *file;

    int overflow(int character) override {
        return character == EOF ? 0 : tb_fputc(character, file);
    }
};

// They are never destroyed, since the streams are flushed last of all.
[[maybe_unused]] const ToLog *const buffers[] = {
    new ToLog(std::cout, stdout), new ToLog(std::cerr, stderr), new ToLog(std::clog, stderr)};

} // namespace

#endif
