package vouch

import (
	"regexp"
	"strings"
)

var (
	// Chinese and Thai put a negator before the verb. Japanese and Korean put it in the verb's ending.
	negatorBefore = regexp.MustCompile(`不要|不用|不必|不能|不许|不准|不得|不想|无需|無需|禁止|勿|别|อย่า|ห้าม|ไม่ต้อง`)
	negatorAfter  = regexp.MustCompile(`^.{0,4}(?:ないで|なくて|ずに|てはいけ|てはだめ|は禁止|は不要|지 ?마|지 ?말)`)
	// These only look like a negation, or undo one.
	noNegators = strings.NewReplacer("别忘", "", "不要忘", "", "特别", "", "分别", "", "别人", "", "别的", "", "อย่าลืม", "", "อย่าง", "")
)

// asksUnspaced is asksFor for a word of a script in which any letter may start a word.
func asksUnspaced(text, listed string) bool {
	if !strings.Contains(text, strings.Fields(listed)[0]) {
		return false
	}
	endsClause := func(r rune) bool {
		return strings.ContainsRune(",.;!?，。；！？、\n", r) && !strings.ContainsRune(listed, r)
	}
	for clause := range strings.FieldsFuncSeq(text, endsClause) {
		before, after, found := strings.Cut(strings.Join(strings.Fields(clause), " "), listed)
		if found && !negatorBefore.MatchString(noNegators.Replace(before)) && !negatorAfter.MatchString(after) {
			return true
		}
	}
	return false
}
