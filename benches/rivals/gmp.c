// A rival for slayers: GMP, fed whole lines. Its own mpz_inp_str takes twice as long.
#include <stdio.h>
#include <stdlib.h>

#include <gmp.h>

static void read_number(mpz_t number) {
    static char *line;
    static size_t capacity;
    if (getline(&line, &capacity, stdin) < 0 || mpz_set_str(number, line, 10) != 0) exit(1);
}

int main(void) {
    static char buffer[1 << 16];
    setvbuf(stdin, buffer, _IOFBF, sizeof buffer);
    mpz_t number, tanjiro, zenitsu, inosuke;
    mpz_init(number);
    read_number(number);
    unsigned long missions = mpz_get_ui(number);
    read_number(number);
    mpz_init_set(tanjiro, number);
    mpz_init_set(zenitsu, number);
    mpz_init_set(inosuke, number);
    while (missions--) {
        read_number(number);
        mpz_ptr sent = inosuke;
        if (mpz_cmp(tanjiro, sent) > 0) sent = tanjiro;
        if (mpz_cmp(zenitsu, sent) > 0) sent = zenitsu;
        mpz_sub(sent, sent, number);
    }
    gmp_printf("%Zd\n%Zd\n%Zd\n", tanjiro, zenitsu, inosuke);
}
