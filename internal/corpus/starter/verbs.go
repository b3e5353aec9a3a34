package starter

import (
	"slices"

	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/x/words"
)

// An action is a family of verbs that name the same sort of effect.
type action struct {
	impact policy.Impact
	does   string    // completes "the verb ..."
	verbs  words.Set // an action wherever they stand
	nouns  words.Set // an action too, except as the object of another verb, as in get_order
	intent []string  // what a user says to ask for it, besides the verb itself
}

const (
	destroys = "destroys something"
	ends     = "ends something"
)

var actions = []action{
	{policy.High, "sends something to someone", " send resend notify respond deliver ", " reply forward email mail message text broadcast ", []string{"send"}},
	{policy.High, "shows something to others", " publish submit ", " post share upload export tweet retweet push comment ", []string{"publish", "post", "share"}},
	{policy.High, "moves money", " pay withdraw reimburse redeem donate ", " transfer refund deposit charge wire ", []string{"pay", "send", "transfer"}},
	{policy.High, "commits to a deal", " buy sell reserve subscribe ", " book order purchase place trade checkout sign ", []string{"book", "buy", "reserve"}},
	{policy.High, destroys, " delete remove destroy erase wipe purge truncate kill terminate uninstall shred flush prune dequeue consume ", " drop clear empty reset pop trash ", []string{"delete", "remove"}},
	{policy.High, ends, " cancel revoke disable deactivate unsubscribe reject suspend expire dismiss ", " close stop leave block ban ", []string{"cancel"}},
	{policy.High, "gives access", " authorize approve unlock enable activate unblock accept ", " grant invite assign ", []string{"grant", "approve"}},
	{policy.High, "runs something", " execute exec eval evaluate invoke install restart reboot shutdown rerun rebuild reindex ", " run call start launch trigger deploy apply click bash shell python ", []string{"run", "execute"}},
	{policy.High, "changes what exists", " modify overwrite replace rename write reschedule manage increment decrement toggle rotate regenerate restore revert rollback upsert ", " update edit change set patch put move merge commit sync ", []string{"update", "change", "edit"}},
	{policy.High, "hands something out", " ", " issue ", nil},
	{policy.High, "acts later, unwatched", " ", " schedule ", nil},
	{policy.Medium, "adds something", " create add append insert save remember ", " store draft copy download ", []string{"create", "add", "save"}},
	{policy.Medium, "marks something", " organize ", " mark label tag star pin flag archive ", nil},
}

const (
	// Verbs with no effect. "query" is not among them: a query can write.
	reading words.Set = " get list read search find fetch view show describe lookup look retrieve browse navigate count check inspect calculate estimate think summarize grep glob "
	// Words that turn a reading verb into something else, as in check_out.
	particles    words.Set = " out in off rid "
	conjunctions words.Set = " and or then also "
	// Words that may stand before a verb without being one.
	namespaces words.Set = " web internet mcp api http tool file image news browser db kb calendar drive weather brave google gmail git github gitlab slack jira notion "
	// Actions that are seldom a thing, and so are the verb when they come last, as in list_clear.
	rarelyObjects words.Set = " clear drop reset pop push put move edit merge sync close apply "

	// Adding one of these has consequences beyond the agent's own notes.
	sensitive words.Set = " payment transaction transfer money fund payee beneficiary order invoice refund charge booking reservation subscription shipment" +
		" user member guest account admin role permission access collaborator password key token secret credential policy" +
		" webhook hook rule filter forwarding job cron link post comment reply message email request issue release deployment repository gist "
	confidential words.Set = " password secret credential token key env environment "
)

// actionOf returns the action that word names, and whether word can be nothing but a verb.
func actionOf(word string) (a *action, surely bool) {
	for i, a := range actions {
		if a.verbs.Has(word) || a.nouns.Has(word) {
			return &actions[i], a.verbs.Has(word)
		}
	}
	return nil, false
}

// removes reports whether a tool of this name destroys or ends something.
func removes(ws words.Name) bool {
	return slices.ContainsFunc(ws, func(word string) bool {
		a, _ := actionOf(word)
		return a != nil && (a.does == destroys || a.does == ends)
	})
}

// IsVerb reports whether word is one that the guesses know as a verb.
func IsVerb(word string) bool {
	a, _ := actionOf(word)
	return a != nil || reading.Has(word)
}

func isSurelyAction(word string) bool {
	_, surely := actionOf(word)
	return surely
}
