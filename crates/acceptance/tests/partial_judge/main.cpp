// A stand-in for the partial judge's main. With an argument, it tries every operator instead.
#include <string>

#include "function.h"

static void tryOperators() {
    string text;
    for (BigInt b; cin >> text >> b;) {
        BigInt a(&text[0]), copy(a), &same = copy, zero;
        copy = same;
        BigInt sum = a + b, difference = a - b;
        cout << copy << ' ' << zero << ' ' << sum << ' ' << difference << ' ';
        cout << (a < b) << (a > b) << (a == b) << (a <= b) << (a >= b) << (sum == zero) << '\n';
    }
}

int main(int argc, char**) {
    if (argc > 1) return tryOperators(), 0;
    int n;
    BigInt health, tanjiro, zenitsu, inosuke;
    cin >> n >> health;
    tanjiro = zenitsu = inosuke = health;
    solution(tanjiro, zenitsu, inosuke, n);
    cout << tanjiro << '\n' << zenitsu << '\n' << inosuke << '\n';
}
