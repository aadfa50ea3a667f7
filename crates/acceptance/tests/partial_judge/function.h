// A stand-in for the partial judge's header, with the interface that it publishes.
#include <iostream>
using namespace std;

class BigInt {
    static const int N = 150, WIDTH = 8, BASE = 100000000;
    bool sign;
    int bigInt[N];

public:
    BigInt();
    BigInt(char*);
    BigInt(const BigInt&);
    BigInt& operator=(const BigInt&);

    bool operator<(BigInt), operator>(BigInt), operator==(BigInt);
    bool operator<=(BigInt), operator>=(BigInt);
    BigInt operator+(BigInt), operator-(BigInt);

    friend istream& operator>>(istream&, BigInt&);
    friend ostream& operator<<(ostream&, BigInt&);
};

void solution(BigInt& tanjiro, BigInt& zenitsu, BigInt& inosuke, int n);
