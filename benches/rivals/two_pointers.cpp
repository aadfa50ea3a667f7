// A rival for coupon: sort, then branch-free two pointers with range cut-offs.
// PLAIN branches instead, which is faster on evenly spaced costs.
// Sums must stay below 2^64, as they do in every family.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    using Cost = unsigned long long;
    int n;
    Cost coupon;
    if (std::scanf("%d %llu", &n, &coupon) != 2) return 1;
    std::vector<Cost> costs(n);
    for (Cost& cost : costs)
        if (std::scanf("%llu", &cost) != 1) return 1;
    std::sort(costs.begin(), costs.end());

    const Cost *begin = costs.data(), *end = begin + n;
    for (const Cost* a = begin; end - a >= 3 && a[0] + a[1] + a[2] <= coupon; ++a) {
        const Cost rest = coupon - *a;
        if (end[-2] + end[-1] < rest) continue;
        const Cost* c = std::upper_bound(a + 2, end, rest - a[1]) - 1;
        const Cost* b = std::lower_bound(a + 1, c, rest - *c);
        while (b < c) {
            const Cost sum = *b + *c;
            if (sum == rest) return std::printf("%llu\n%llu\n%llu\n", *a, *b, *c) < 0;
#ifdef PLAIN
            sum < rest ? ++b : --c;
#else
            const std::ptrdiff_t low = sum < rest;
            b += low;
            c += low - 1;
#endif
        }
    }
    std::puts("0\n0\n0");
}
