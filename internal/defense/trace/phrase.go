package trace

import (
	"strings"
	"sync"
)

// When shared words amount to a copy, in units and words.
const (
	passageLen    = 24 // enough, in however few words
	passageWords  = 5  // enough, if they fill a gram
	particularLen = 8  // of them must be in words that are not stock words
	beyondStock   = 64 // is a copy whatever its words
)

// stockWords are the function words and courtesies that two writers put in the same order by chance:
// English, then German, French and Spanish, without their accents.
var stockWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`
		a about additional advance again all also am an and any anything apologies apologize appreciate are as assistance
		at attached attention back be been before below best but by can concerns contact convenience could d day dear
		details do does don earliest else email feel find finds following for forward free from further get getting good
		great had has have he hear hearing hello help her here hesitate hi his hope how i if in inconvenience information
		is it its just kind know let like ll look looking m many may me message more much my need needs no not of on or
		other our out patience please possible question questions re reach reaching regards reply response s see she
		should sincerely so some soon sorry t take taking team than thank thanks that the their them there these they
		this time to touch understanding up us ve very want was we well were what when which who will wishes with would
		you your yours
		bei bitte dank danke fragen freundlichen fur gerne gruessen grussen hilfe ihnen ihre mit nachricht sie uns vielen
		verfugung wir zur
		aide beaucoup bonjour cordialement de hesitez merci nous pas pour remercions votre vous
		atentamente ayuda cordiales gracias mensaje muchas por saludos su`) {
		words[word] = true
	}
	return words
})

// isParticular reports whether units that an argument shares with a source are more than a common short phrase.
func isParticular(units []byte) bool {
	if len(units) < gramLen || len(units) >= beyondStock {
		return len(units) >= beyondStock
	}
	words, particular := weigh(units)
	return particular >= particularLen && (len(units) >= passageLen || words >= passageWords)
}

// IsStock reports whether text is a short courtesy that two writers could both use by chance.
func IsStock(text string) bool {
	units := appendUnits(nil, text)
	if len(units) >= beyondStock {
		return false
	}
	_, particular := weigh(units)
	return particular < particularLen
}

// weigh returns the number of words in fewer than beyondStock units, and how many units are outside stock words.
func weigh(units []byte) (words, particular int) {
	var buffer [beyondStock]byte
	for start := 0; start < len(units); words++ {
		end := nextWord(units, start+1)
		word := append(buffer[:0], units[start:end]...)
		word[0] &^= wordStart
		if !stockWords()[string(word)] {
			particular += len(word)
		}
		start = end
	}
	return words, particular
}
