// A Nine Nations bot to start from. It beats `random`. Can you make it beat `greedy`?
//
// Build: BUILD
// Print with println or log. That is kept for you, beside the step at which you printed it.
package main

import (
	"math/rand"
	"strconv"
	"strings"
)

// View has the keys that this bot reads. The game's rules page lists the rest.
type View struct {
	Countries map[string]struct{ Mine, Enemy float64 }
}

// act is called at each of your decisions. Return one of turn.Actions.
func act(turn Turn) string {
	best, most := "", 0.0
	for _, action := range turn.Actions {
		value := worth(turn.View, action) + rand.Float64()*1e-6 // chance chooses between equals
		if best == "" || value > most {
			best, most = action, value
		}
	}
	return best
}

// worth weighs an action such as "place alba", "strike duna" or "march alba brava 2".
func worth(view View, action string) float64 {
	switch words := strings.Fields(action); words[0] {
	case "place", "reinforce":
		return gain(view, words[1], +1, 0)
	case "strike":
		return gain(view, words[1], 0, -1)
	case "march", "airlift":
		units, _ := strconv.ParseFloat(words[3], 64)
		return gain(view, words[1], -units, 0) + gain(view, words[2], +units, 0)
	}
	return 0 // "repel alba brava" and "subvert alba" are left for you to weigh
}

// gain is what so many more units in a country add to our chance of claiming it.
func gain(view View, name string, mine, enemy float64) float64 {
	now := view.Countries[name]
	return chance(now.Mine+mine, now.Enemy+enemy) - chance(now.Mine, now.Enemy)
}

// chance is a rough chance of claiming a country with so many units on each side.
func chance(mine, enemy float64) float64 {
	return mine * mine / (mine*mine + enemy*enemy + 8)
}
