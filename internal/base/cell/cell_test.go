package cell

import (
	"testing"

	"pgregory.net/rapid"
)

func TestWhatIsGuarded(t *testing.T) {
	for _, text := range []string{
		"=1+1", " -a", "@x", "＋1", "007", "1e3", "1E+3", "5", " 5 ", ".5", "1,000", "1 000,5", "50%", "$728175", "5 €", "(5)", "１２",
		"1/2", "1 1/2", "3-4", "12:30", "3 PM", "2024-01-02", "2024-01-02T10:00:00Z", "March 5", "5-Mar", "SEPT1", "2024年1月2日", "TRUE", "false",
		"'=1", "''007",
	} {
		if Guard(text) != "'"+text {
			t.Errorf("%q is not guarded", text)
		}
	}
	for _, text := range []string{"", "'", "...", "May", "e3", "5 rings", "Level 5", "'Tis I", "a=b", "True love", "$728175\nReduced"} {
		if Guard(text) != text || Unguard(text) != text {
			t.Errorf("%q does not stay as it is", text)
		}
	}
}

func TestGuardIsUndoneExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("'' =-01e.a\n\x01"))).Draw(t, "text")
		if got := Unescape(Unguard(Guard(Escape(text))), text); got != text {
			t.Fatalf("got %q", got)
		}
	})
}

func TestOnlyKnownEscapesAreUndone(t *testing.T) {
	if got := Unescape("50%10 %1B", "\x1b"); got != "50%10 \x1b" {
		t.Errorf("got %q", got)
	}
}
