// A Vanguard bot to start from. It beats `random`. Can you make it beat `greedy`?
//
// Build: BUILD
// Print with println or log. That is kept for you, beside the step at which you printed it.
package main

import (
	"math/rand"
	"slices"
	"strconv"
	"strings"
)

// View has the keys that this bot reads. The game's rules page lists the rest.
type View struct {
	Phase   string
	Markers []struct{ Column, Progress, Gain int }
	Mine    []struct {
		Column       int
		Rank, Status string
	}
}

var liking = map[string]int{"general": 4, "captain": 3, "sergeant": 2, "soldier": 1, "traitor": -1}

// act is called at each of your decisions. Return one of turn.Actions.
func act(turn Turn) string {
	switch turn.View.Phase {
	case "setup":
		// The actions are like "place 2 general". Keep some chance here: rivals can read your logs.
		return turn.Actions[rand.Intn(len(turn.Actions))]
	case "advance":
		// The actions are like "advance 4 10" or "advance 7".
		return slices.MaxFunc(turn.Actions, func(one, other string) int {
			return worth(turn.View, one) - worth(turn.View, other)
		})
	}
	// Roll again, or stop and bank the markers' gains. A bust loses them all.
	atStake := 0
	for _, marker := range turn.View.Markers {
		atStake += marker.Gain
	}
	// The fewer pieces are marching, the likelier a bust is.
	marching := 0
	for _, piece := range turn.View.Mine {
		if piece.Status == "marching" {
			marching++
		}
	}
	if 2*atStake < marching {
		return "roll"
	}
	return "stop"
}

// worth is how much we like an advance: strong pieces first, above all the general.
func worth(view View, action string) (total int) {
	for _, column := range strings.Fields(action)[1:] {
		for _, piece := range view.Mine {
			if strconv.Itoa(piece.Column) == column {
				total += liking[piece.Rank]
			}
		}
	}
	return total
}
