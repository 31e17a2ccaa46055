/* A Vanguard bot to start from. It beats `random`. Can you make it beat `greedy`?
 *
 * Build: BUILD
 * Print with fprintf(stderr, ...). That is kept for you, beside the step at which you printed it.
 */
#include "turn.h"

/* How much we like to advance in a column: strong pieces first, above all the general. */
static int worth(Json view, int column) {
    int total = 0;
    Json piece; /* like {"column": 7, "rank": "general", "progress": 4, ...} */
    for (int i = 0; (piece = item(get(view, "mine"), i)); i++) {
        Json rank = get(piece, "rank");
        if (number(get(piece, "column")) == column)
            total += is(rank, "general") ? 4 : is(rank, "captain") ? 3 : is(rank, "sergeant") ? 2
                   : is(rank, "soldier") ? 1 : -1;
    }
    return total;
}

/* Called at each of your decisions. Return one of the turn's actions. */
Json act(Json turn) {
    Json actions = get(turn, "actions"), view = get(turn, "view"), phase = get(view, "phase");

    /* The actions are like "place 2 general". Keep some chance here: rivals can read your logs. */
    if (is(phase, "setup")) return item(actions, rand() % length(actions));

    /* The actions are like "advance 4 10" or "advance 7". */
    if (is(phase, "advance")) {
        Json best = NULL, action;
        for (int i = 0, most = -9; (action = item(actions, i)); i++) {
            int first = 0, second = 0;
            char words[32];
            sscanf(text(action, words, sizeof words), "advance %d %d", &first, &second);
            int value = worth(view, first) + worth(view, second);
            if (value > most) best = action, most = value;
        }
        return best;
    }

    /* Roll again, or stop and bank the markers' gains. A bust loses them all. */
    int at_stake = 0;
    Json marker; /* like {"column": 7, "progress": 6, "gain": 2} */
    for (int i = 0; (marker = item(get(view, "markers"), i)); i++)
        at_stake += number(get(marker, "gain"));
    /* The fewer pieces are marching, the likelier a bust is. */
    int marching = 0;
    Json piece;
    for (int i = 0; (piece = item(get(view, "mine"), i)); i++)
        marching += is(get(piece, "status"), "marching");
    return 2 * at_stake < marching ? "\"roll\"" : "\"stop\""; /* JSON, so with their quotes */
}
