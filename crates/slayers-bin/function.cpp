// The slayers problem (NTHU OJ 12753) for its C++11 partial judge, which supplies function.h and
// main.
//
// A BigInt is a sign, true only below zero, and limbs of base 10^8, least significant first.
// The top limb never carries out, which is how 150 limbs hold 10^1200.
#include <algorithm>
#include <cstring>
#include <string>

#include "function.h"

namespace {

// Negative, zero or positive as magnitude a is below, at or above b.
template <int Limbs>
int compareLimbs(const int (&a)[Limbs], const int (&b)[Limbs]) {
    int i = Limbs - 1;
    while (i > 0 && a[i] == b[i]) --i;
    return a[i] - b[i];
}

template <int Limbs>
bool isZero(const int (&limbs)[Limbs]) {
    return std::count(limbs, limbs + Limbs, 0) == Limbs;
}

}  // namespace

BigInt::BigInt() : sign(false), bigInt() {}

BigInt::BigInt(char* text) : BigInt() {
    const char* digits = text + (*text == '-' || *text == '+');
    for (int left = static_cast<int>(std::strlen(digits)); left > 0; --left) {
        int& limb = bigInt[std::min((left - 1) / WIDTH, N - 1)];
        limb = limb * 10 + (*digits++ - '0');
    }
    sign = *text == '-' && !isZero(bigInt);
}

BigInt::BigInt(const BigInt& other) { *this = other; }

BigInt& BigInt::operator=(const BigInt& other) {
    sign = other.sign;
    std::memmove(bigInt, other.bigInt, sizeof bigInt);
    return *this;
}

bool BigInt::operator<(BigInt other) {
    if (sign != other.sign) return sign;
    const int order = compareLimbs(bigInt, other.bigInt);
    return sign ? order > 0 : order < 0;
}

bool BigInt::operator>(BigInt other) { return other < *this; }
bool BigInt::operator<=(BigInt other) { return !(other < *this); }
bool BigInt::operator>=(BigInt other) { return !(*this < other); }
bool BigInt::operator==(BigInt other) { return *this <= other && *this >= other; }

// The larger magnitude gives the sign, and the smaller is added to it or taken from it.
BigInt BigInt::operator+(BigInt other) {
    const bool mineIsLarger = compareLimbs(bigInt, other.bigInt) >= 0;
    const BigInt& smaller = mineIsLarger ? other : *this;
    BigInt sum = mineIsLarger ? *this : other;
    const int direction = sign == other.sign ? 1 : -1;
    for (int i = 0, carry = 0; i < N; ++i) {
        const int limb = sum.bigInt[i] + direction * smaller.bigInt[i] + carry;
        carry = i == N - 1 ? 0 : (limb >= BASE) - (limb < 0);
        sum.bigInt[i] = limb - carry * BASE;
    }
    sum.sign = sum.sign && !isZero(sum.bigInt);
    return sum;
}

BigInt BigInt::operator-(BigInt other) {
    other.sign = !other.sign && !isZero(other.bigInt);
    return *this + other;
}

std::istream& operator>>(std::istream& in, BigInt& number) {
    std::string text;
    if (in >> text) number = BigInt(&text[0]);
    return in;
}

std::ostream& operator<<(std::ostream& out, BigInt& number) {
    int i = BigInt::N - 1;
    while (i > 0 && number.bigInt[i] == 0) --i;
    std::string text = (number.sign ? "-" : "") + std::to_string(number.bigInt[i]);
    // Adding BASE puts a 1 in front of the limb's leading zeros.
    while (i-- > 0) text += std::to_string(BigInt::BASE + number.bigInt[i]).substr(1);
    return out << text;
}

void solution(BigInt& tanjiro, BigInt& zenitsu, BigInt& inosuke, int n) {
    for (BigInt cost; n > 0 && std::cin >> cost; --n) {
        BigInt* sent = &inosuke;
        if (tanjiro > *sent) sent = &tanjiro;
        if (zenitsu > *sent) sent = &zenitsu;
        *sent = *sent - cost;
    }
}
