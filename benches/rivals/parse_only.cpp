// A rival for highjump: parses the numbers eight bytes at a time, and solves nothing.
// It trusts its input: up to seven digits to a number, and one byte between numbers.
#include <cstdint>
#include <cstring>

#include <unistd.h>

static const size_t BLOCK = 1 << 15;
static char buffer[BLOCK + 16];

int main() {
    uint64_t total = 0;
    size_t kept = 0;
    for (ssize_t len; (len = read(0, buffer + kept, BLOCK - kept)) > 0;) {
        // A number that the block cuts short waits for the next.
        const char *at = buffer, *end = buffer + kept + len, *whole = end;
        while (whole > buffer && whole[-1] >= '0') --whole;
        while (at < whole) {
            uint64_t word;
            std::memcpy(&word, at, 8);
            // Spaces and line feeds lack bit 4.
            const int digits = __builtin_ctzll(~word & 0x1010101010101010) / 8;
            word <<= 64 - 8 * digits;
            word = (word & 0x0F0F0F0F0F0F0F0F) * (10 << 8 | 1) >> 8;
            word = (word & 0x00FF00FF00FF00FF) * (100 << 16 | 1) >> 16;
            total += (word & 0x0000FFFF0000FFFF) * (10000ULL << 32 | 1) >> 32;
            at += digits + 1;
        }
        kept = end - whole;
        std::memmove(buffer, whole, kept);
    }
    // Keeps the compiler from dropping the work.
    volatile uint64_t result = total;
    return result == 0;
}
