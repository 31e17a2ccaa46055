/* A Nine Nations bot to start from. It beats `random`. Can you make it beat `greedy`?
 *
 * Build: BUILD
 * Print with fprintf(stderr, ...). That is kept for you, beside the step at which you printed it.
 */
#include "turn.h"

/* A rough chance of claiming a country with so many units on each side. */
static double chance(double mine, double enemy) {
    return mine * mine / (mine * mine + enemy * enemy + 8);
}

/* What so many more units in a country add to that chance. */
static double gain(Json view, const char *name, int more_mine, int more_enemy) {
    Json country = get(get(view, "countries"), name); /* like {"mine": 2, "enemy": 1, ...} */
    double mine = number(get(country, "mine")), enemy = number(get(country, "enemy"));
    return chance(mine + more_mine, enemy + more_enemy) - chance(mine, enemy);
}

/* An action is like "place alba", "strike duna" or "march alba brava 2". */
static double worth(Json view, Json action) {
    char words[64], card[64], from[64] = "", to[64] = "";
    int units = 0;
    sscanf(text(action, words, sizeof words), "%s %s %s %d", card, from, to, &units);
    if (!strcmp(card, "place") || !strcmp(card, "reinforce")) return gain(view, from, +1, 0);
    if (!strcmp(card, "strike")) return gain(view, from, 0, -1);
    if (!strcmp(card, "march") || !strcmp(card, "airlift"))
        return gain(view, from, -units, 0) + gain(view, to, +units, 0);
    return 0; /* "repel alba brava" and "subvert alba" are left for you to weigh */
}

/* Called at each of your decisions. Return one of the turn's actions. */
Json act(Json turn) {
    Json actions = get(turn, "actions"), view = get(turn, "view"), best = NULL, action;
    double most = 0;
    for (int i = 0; (action = item(actions, i)); i++) {
        double value = worth(view, action) + rand() % 1000 * 1e-9; /* chance chooses between equals */
        if (!best || value > most) best = action, most = value;
    }
    return best;
}
