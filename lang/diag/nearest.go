package diag

import "strings"

// maxEdits is the most that two near spellings differ by, however long they are.
const maxEdits = 3

// Nearest returns the candidate that name is most likely a misspelling of, or "" if none is close.
// Case is free, and one edit is allowed for every three letters. The order of candidates does not matter.
func Nearest(name string, candidates []string) string {
	lower := strings.ToLower(name)
	best, bound := "", min(len(name)/3, maxEdits)
	for _, c := range candidates {
		if c == name {
			continue
		}
		if n := edits(lower, strings.ToLower(c), bound); n < bound || n == bound && (best == "" || c < best) {
			best, bound = c, n
		}
	}
	return best
}

// edits counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
// It gives up, with some number above bound, once there must be more than that.
func edits(a, b string, bound int) int {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" {
		return len(a) + len(b)
	}
	if bound == 0 || max(len(a)-len(b), len(b)-len(a)) > bound {
		return bound + 1
	}
	n := min(edits(a[1:], b, bound-1), edits(a, b[1:], bound-1), edits(a[1:], b[1:], bound-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		n = min(n, edits(a[2:], b[2:], bound-1))
	}
	return n + 1
}
