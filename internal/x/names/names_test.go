package names

import "testing"

func TestEnumReadsAnySpellingAndSuggests(t *testing.T) {
	origins := Enum[uint8]{What: "origin", Words: []string{"", "system_prompt", "user_direct"}}
	for _, tt := range []struct {
		word    string
		want    uint8
		wantErr string
	}{
		{word: "user_direct", want: 2},
		{word: "User-Direct", want: 2},
		{word: "SystemPrompt", want: 1},
		{word: "user_drect", wantErr: `unknown origin "user_drect" (did you mean "user_direct"?)`},
		{word: "system", wantErr: `unknown origin "system" (did you mean "system_prompt"?)`},
		{word: "", wantErr: `unknown origin "" (use one of: system_prompt, user_direct)`},
		{word: "_", wantErr: `unknown origin "_" (use one of: system_prompt, user_direct)`},
	} {
		var got uint8
		gotErr := ""
		if err := origins.Unmarshal(&got, []byte(tt.word)); err != nil {
			gotErr = err.Error()
		}
		if got != tt.want || gotErr != tt.wantErr {
			t.Errorf("%q: got %d, %q; want %d, %q", tt.word, got, gotErr, tt.want, tt.wantErr)
		}
	}
}
