// Package redact keeps secrets out of what is logged and recorded.
package redact

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/weir-epl/weir/vm/value"
)

// Mask stands in for a secret.
const Mask = "***"

var (
	// A password runs to the last @ before the path, as it does for net/url.
	password     = regexp.MustCompile(`(://[^\s/:"]*:)[^\s/"]*@`)
	loneUser     = regexp.MustCompile(`(://)[^\s/:"]+@`) // which is how tokens are given
	credential   = regexp.MustCompile(`(?i)([?&][\w.-]*(?:` + secretWords + `)[\w.-]*=)[^\s&"]+`)
	secretName   = regexp.MustCompile(`(?i)` + secretWords)
	propertyFlag = regexp.MustCompile(`^(--property=?|-v?D)`)
	jsonString   = regexp.MustCompile(`"(?:[^"\\]|\\.)*":?`)
)

const secretWords = "pass|pwd|secret|token|key|credential|auth"

// URLs hides the credentials of the URLs in a text.
func URLs(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	text = loneUser.ReplaceAllString(password.ReplaceAllString(text, "${1}"+Mask+"@"), "${1}"+Mask+"@")
	return credential.ReplaceAllString(text, "${1}"+Mask)
}

// Arguments hides the values of properties and the credentials of URLs in a command line.
func Arguments(args []string) []string {
	shown := slices.Clone(args)
	for i, arg := range args {
		flag := propertyFlag.FindString(arg)
		follows := i > 0 && args[i-1] != "" && propertyFlag.FindString(args[i-1]) == args[i-1]
		if key, _, ok := strings.Cut(arg[len(flag):], "="); ok && (flag != "" || follows) {
			shown[i] = flag + key + "=" + Mask
		} else if scheme, rest, ok := strings.Cut(arg, "://"); ok && strings.Contains(rest, "@") {
			// A password that should have been escaped can hold anything.
			shown[i] = URLs(scheme + "://" + Mask + rest[strings.LastIndexByte(rest, '@'):])
		} else {
			shown[i] = URLs(arg)
		}
	}
	return shown
}

// minSecret is the length from which any property's value counts as a secret. Shorter ones, such as "true" or "10",
// would be found all over a text, and count only if their name suggests it.
const minSecret = 8

// Scrubber hides known secrets, and the credentials of URLs, wherever they turn up.
type Scrubber struct {
	forms    []string
	replacer *strings.Replacer
}

// NewScrubber returns a scrubber for the values of properties, and for other secrets.
func NewScrubber(properties map[string]string, secrets ...string) *Scrubber {
	for name, text := range properties {
		if len(text) >= minSecret || secretName.MatchString(name) {
			secrets = append(slices.Clip(secrets), text)
		}
	}
	s := &Scrubber{}
	for _, secret := range secrets {
		if quoted := value.AppendQuoted(nil, secret); secret != "" {
			s.forms = append(s.forms, secret, string(quoted[1:len(quoted)-1]))
		}
	}
	slices.SortFunc(s.forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, form := range s.forms {
		pairs = append(pairs, form, Mask)
	}
	s.replacer = strings.NewReplacer(pairs...)
	return s
}

// Text scrubs a text.
func (s *Scrubber) Text(text string) string { return URLs(s.replacer.Replace(text)) }

// start scrubs a text that has been cut short, perhaps in the middle of a secret.
func (s *Scrubber) start(text string) string {
	text = s.Text(text)
	for _, form := range s.forms {
		for n := min(len(form)-1, len(text)); n > 0; n-- {
			if rest, ok := strings.CutSuffix(text, form[:n]); ok {
				text = rest
				break
			}
		}
	}
	return text
}

// JSON scrubs the string values of a document, but for those of the spared keys. Values that end in cut have been
// cut short.
func (s *Scrubber) JSON(document []byte, cut string, spared ...string) []byte {
	if len(s.forms) == 0 && !bytes.Contains(document, []byte("://")) {
		return document
	}
	spare := false
	return jsonString.ReplaceAllFunc(document, func(token []byte) []byte {
		if key, isKey := bytes.CutSuffix(token[1:], []byte(`":`)); isKey {
			spare = slices.Contains(spared, string(key))
			return token
		}
		var text string
		if spare || json.Unmarshal(token, &text) != nil {
			return token
		}
		clean := s.Text(text)
		if kept, ok := strings.CutSuffix(text, cut); ok {
			clean = s.start(kept) + cut
		}
		if clean != text {
			token, _ = json.Marshal(clean) // a string cannot fail
		}
		return token
	})
}
