// A rival for slayers: libmpdec, the library behind Python's decimal module, fed whole lines.
#include <stdio.h>
#include <stdlib.h>

#include <mpdecimal.h>

static mpd_context_t exact;

static void read_number(mpd_t *number) {
    static char *line;
    static size_t capacity;
    ssize_t len = getline(&line, &capacity, stdin);
    if (len <= 0) exit(1);
    if (line[len - 1] == '\n') line[len - 1] = 0;
    mpd_set_string(number, line, &exact);
}

int main(void) {
    static char buffer[1 << 16];
    setvbuf(stdin, buffer, _IOFBF, sizeof buffer);
    mpd_maxcontext(&exact);
    mpd_t *number = mpd_qnew();
    read_number(number);
    mpd_ssize_t missions = mpd_get_ssize(number, &exact);
    read_number(number);
    mpd_t *tanjiro = mpd_qncopy(number), *zenitsu = mpd_qncopy(number);
    mpd_t *inosuke = mpd_qncopy(number);
    while (missions--) {
        read_number(number);
        mpd_t *sent = inosuke;
        if (mpd_cmp(tanjiro, sent, &exact) > 0) sent = tanjiro;
        if (mpd_cmp(zenitsu, sent, &exact) > 0) sent = zenitsu;
        mpd_sub(sent, sent, number, &exact);
    }
    printf("%s\n%s\n%s\n", mpd_to_sci(tanjiro, 0), mpd_to_sci(zenitsu, 0), mpd_to_sci(inosuke, 0));
}
