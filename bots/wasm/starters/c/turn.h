/* Reads each turn, calls your act() and writes its answer. You need not change this file.
 *
 * A turn is JSON, and a `Json` points at a value inside it:
 *
 *     get(object, "key")     a member, or NULL
 *     item(list, 3)          an item, or NULL past the end
 *     length(list)           how many items it has
 *     number(value)          a number; 1 for true; 0 for anything else
 *     is(value, "text")      whether it is that string
 *     text(value, buffer, sizeof buffer)     a string, copied into your buffer
 *
 * Each takes NULL too, so they can be chained. This compiles as C and as C++.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef const char *Json;

Json act(Json turn);

/* Where the next value of a list or an object starts, or else the closing bracket. */
static inline Json after(Json at) {
    for (int depth = 0; *at; at++) {
        if (*at == '"') {
            for (at++; *at != '"'; at++) at += *at == '\\';
        } else if (*at == '[' || *at == '{') {
            depth++;
        } else if (*at == ']' || *at == '}') {
            if (depth-- == 0) break;
        } else if (depth == 0 && (*at == ',' || *at == ':')) {
            return at + 1;
        }
    }
    return at;
}

static inline int is(Json value, const char *string) {
    size_t size = strlen(string);
    return value && *value == '"' && !strncmp(value + 1, string, size) && value[size + 1] == '"';
}

static inline Json get(Json object, const char *key) {
    if (!object || *object != '{') return NULL;
    for (Json at = object + 1; *at != '}'; at = after(after(at)))
        if (is(at, key)) return after(at);
    return NULL;
}

static inline Json item(Json list, int index) {
    if (!list || *list != '[') return NULL;
    for (Json at = list + 1; *at != ']'; at = after(at))
        if (index-- == 0) return at;
    return NULL;
}

static inline int length(Json list) {
    int count = 0;
    for (Json at = item(list, 0); at && *at != ']'; at = after(at)) count++;
    return count;
}

static inline double number(Json value) {
    return !value ? 0 : *value == 't' ? 1 : strtod(value, NULL);
}

static inline char *text(Json value, char *buffer, size_t size) {
    size_t used = 0;
    if (value && *value == '"')
        for (Json at = value + 1; *at != '"' && used + 1 < size; at++) {
            at += *at == '\\';
            buffer[used++] = *at;
        }
    buffer[used] = 0;
    return buffer;
}

int main(void) {
    /* This entropy comes from the match's seed, so a match can be played again. */
    unsigned seed;
    getentropy(&seed, sizeof seed);
    srand(seed);

    char *line = NULL, action[1024];
    size_t room = 0;
    while (getline(&line, &room, stdin) > 0) {
        puts(text(act(line), action, sizeof action));
        fflush(stdout);
    }
}
