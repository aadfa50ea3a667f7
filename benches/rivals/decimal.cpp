// A rival for slayers: a contest library at its best. Limbs of base 10^16 are parsed eight digits
// at a time from a block reader, and only what each fighter has spent is kept.
// It trusts its input: one number a line, of up to 100000 digits and with no leading zeros.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include <unistd.h>

static const int64_t BASE = 10000000000000000;
// Least significant first, with no zero on top.
using Number = std::vector<int64_t>;

// The next line, which stays in the buffer until the next call.
static const char* read_line(size_t& len) {
    static const size_t BLOCK = 1 << 16;
    static char buffer[3 * BLOCK], *at = buffer, *end = buffer;
    char* stop;
    while (!(stop = static_cast<char*>(std::memchr(at, '\n', end - at)))) {
        const size_t kept = end - at;
        std::memmove(buffer, at, kept);
        const ssize_t more = read(0, buffer + kept, std::min(BLOCK, sizeof buffer - kept));
        if (more <= 0) std::exit(1);
        at = buffer;
        end = buffer + kept + more;
    }
    len = stop - at;
    at = stop + 1;
    return stop - len;
}

static int64_t eight_digits(const char* text) {
    uint64_t word;
    std::memcpy(&word, text, 8);
    word = (word & 0x0F0F0F0F0F0F0F0F) * (10 << 8 | 1) >> 8;
    word = (word & 0x00FF00FF00FF00FF) * (100 << 16 | 1) >> 16;
    return (word & 0x0000FFFF0000FFFF) * (10000ULL << 32 | 1) >> 32;
}

static void trim(Number& number) {
    while (!number.empty() && number.back() == 0) number.pop_back();
}

static void read_number(Number& number) {
    size_t len;
    const char* text = read_line(len);
    number.resize(len / 16 + 1);
    int64_t* limb = number.data();
    for (; len >= 16; len -= 16)
        *limb++ = eight_digits(text + len - 16) * 100000000 + eight_digits(text + len - 8);
    char head[16];
    std::memset(head, '0', 16);
    std::memcpy(head + 16 - len, text, len);
    *limb = eight_digits(head) * 100000000 + eight_digits(head + 8);
    trim(number);
}

static bool less(const Number& a, const Number& b) {
    if (a.size() != b.size()) return a.size() < b.size();
    size_t i = a.size();
    while (i > 0 && a[i - 1] == b[i - 1]) --i;
    return i > 0 && a[i - 1] < b[i - 1];
}

static void add(Number& sum, const Number& addend) {
    sum.resize(std::max(sum.size(), addend.size()) + 1);
    int64_t carry = 0;
    size_t i = 0;
    for (const size_t len = addend.size(); i < len; ++i) {
        const int64_t limb = sum[i] + addend[i] + carry;
        carry = limb >= BASE;
        sum[i] = limb - (BASE & -carry);
    }
    while (carry && ++sum[i] == BASE) sum[i++] = 0;
    trim(sum);
}

static void print_difference(Number a, Number b) {
    if (less(a, b)) {
        std::putchar('-');
        a.swap(b);
    }
    b.resize(a.size());
    int64_t borrow = 0;
    for (size_t i = 0; i < a.size(); ++i) {
        a[i] -= b[i] + borrow;
        borrow = a[i] < 0;
        a[i] += BASE * borrow;
    }
    trim(a);
    if (a.empty()) a.push_back(0);
    for (size_t i = a.size(); i-- > 0;)
        std::printf(i + 1 == a.size() ? "%lld" : "%016lld", static_cast<long long>(a[i]));
    std::putchar('\n');
}

int main() {
    Number health, cost, tanjiro, zenitsu, inosuke;
    read_number(cost);
    int64_t missions = cost.empty() ? 0 : cost[0];
    read_number(health);
    while (missions--) {
        read_number(cost);
        Number* sent = &inosuke;
        if (less(tanjiro, *sent)) sent = &tanjiro;
        if (less(zenitsu, *sent)) sent = &zenitsu;
        add(*sent, cost);
    }
    for (const Number* spent : {&tanjiro, &zenitsu, &inosuke}) print_difference(health, *spent);
}
