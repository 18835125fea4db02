package timepattern

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func compiled(t *testing.T, pattern, zoneName string) (*Pattern, *time.Location) {
	t.Helper()
	p, err := Compile(pattern)
	require.NoError(t, err)
	zone, err := Zone(zoneName)
	require.NoError(t, err)
	return p, zone
}

func utc(t *testing.T, text string) float64 {
	t.Helper()
	parsed, err := time.Parse("2006-01-02 15:04:05.999", text)
	require.NoError(t, err)
	return float64(parsed.UnixMilli()) / 1000
}

func TestFormat(t *testing.T) {
	const tuesday = "2024-12-31 00:05:09.007"
	for _, c := range [][4]string{
		{tuesday, "UTC", "G GGGG y yy yyyyy u", "AD Anno Domini 2024 24 02024 2024"},
		{tuesday, "UTC", "M MM MMM MMMM MMMMM LLL Q QQQ QQQQ", "12 12 Dec December D Dec 4 Q4 4th quarter"},
		{tuesday, "UTC", "d D E EEEE e eee F W w Y", "31 366 Tue Tuesday 3 Tue 5 5 1 2025"},
		{tuesday, "UTC", "H k h K a mm s A", "0 24 12 0 AM 05 9 309007"},
		{tuesday, "UTC", "S SS SSS SSSSS", "0 00 007 00700"},
		{tuesday, "UTC", "'at' h 'o''clock' ''é", "at 12 o'clock 'é"},
		{tuesday, "UTC", "z zzzz Z ZZZZZ X xxx", "UTC GMT +0000 Z Z +00:00"},
		{tuesday, "Asia/Kolkata", "HH:mm Z ZZZZ X XXX O VV", "05:35 +0530 GMT+05:30 +0530 +05:30 GMT+5:30 Asia/Kolkata"},
		{"2024-07-01 12:00:00", "America/New_York", "HH z X", "08 EDT -04"},
		{"2024-07-01 12:00:00", "America/Sao_Paulo", "z", "GMT-3"},
		{"1970-01-01 00:00:01.001", "UTC", "s.SSS", "1.001"},
		{"1969-12-31 23:59:59.75", "UTC", "yyyy s.SSS", "1969 59.750"},
		{"0000-06-01 00:00:00", "UTC", "y G", "1 BC"},
	} {
		p, zone := compiled(t, c[2], c[1])
		text, err := p.Format(utc(t, c[0]), zone)
		require.NoError(t, err)
		assert.Equal(t, c[3], text)
	}
}

func TestParse(t *testing.T) {
	for _, c := range [][4]string{
		{"UTC", "yyyyMMddHHmmssSSS", "20240229235958123", "2024-02-29 23:59:58.123"},
		{"UTC", "d MMM yy", " 3   march 68", "2068-03-03 00:00:00"},
		{"UTC", "EEE, d MMM yy", "Mon, 3 Mar 69", "1969-03-03 00:00:00"},
		{"UTC", "h:mm a", "12:30 am", "1970-01-01 00:30:00"},
		{"UTC", "h:mm a", "12:30 PM", "1970-01-01 12:30:00"},
		{"UTC", "s.S", "1.5", "1970-01-01 00:00:01.5"},
		{"UTC", "s.SSS", "1.123456", "1970-01-01 00:00:01.123"},
		{"UTC", "yyyy D", "2024 366", "2024-12-31 00:00:00"},
		{"UTC", "YYYY w e", "2025 1 3", "2024-12-31 00:00:00"},
		{"UTC", "HH:mm", "10:00 and more", "1970-01-01 10:00:00"},
		{"Asia/Tokyo", "HH:mmX", "10:00Z", "1970-01-01 10:00:00"},
		{"UTC", "HH z", "10 GMT-1:30", "1970-01-01 11:30:00"},
		{"UTC", "HH z", "10 CST", "1970-01-01 16:00:00"},
		{"Asia/Shanghai", "HH z", "10 CST", "1970-01-01 02:00:00"},
		{"UTC", "HH VV", "10 Asia/Tokyo", "1970-01-01 01:00:00"},
		{"Europe/London", "yyyy-MM-dd HH", "2024-07-01 13", "2024-07-01 12:00:00"},
	} {
		p, zone := compiled(t, c[1], c[0])
		seconds, ok := p.Parse(c[2], zone)
		assert.True(t, ok, c[2])
		assert.InDelta(t, utc(t, c[3]), seconds, 0, c[2])
	}
}

func TestParseRefuses(t *testing.T) {
	for _, c := range [][2]string{
		{"yyyy-MM-dd", "2023-02-29"}, {"yyyy D", "2023 366"}, {"MM", "13"}, {"HH:mm", "10"}, {"HH:mm", "10:60"}, {"HH", ""},
		{"MMM", "Foo"}, {"z", "XYZ"}, {"Z", "+2500"}, {"Z", "+"}, {"VV", "No/Where"}, {"yyyy", "999999999"},
	} {
		p, zone := compiled(t, c[0], "UTC")
		_, ok := p.Parse(c[1], zone)
		assert.False(t, ok, "%s as %s", c[1], c[0])
	}
}

func TestFormattedTimesParseBack(t *testing.T) {
	for _, pattern := range []string{"yyyy-MM-dd'T'HH:mm:ss.SSSXXX", "EEEE d MMMM y G h:m:s.SSS a z", "YYYY ww e A ZZZZ"} {
		for _, name := range []string{"UTC", "America/Los_Angeles", "Australia/Lord_Howe", "GMT-03:30"} {
			p, zone := compiled(t, pattern, name)
			for millis := int64(0); millis < 2e12; millis += 1_234_567_891 {
				text, err := p.Format(float64(millis)/1000, zone)
				require.NoError(t, err)
				seconds, _ := p.Parse(text, zone)
				require.InDelta(t, float64(millis)/1000, seconds, 0, text)
			}
		}
	}
}

func TestErrors(t *testing.T) {
	_, err := Compile("HH 'open")
	require.ErrorContains(t, err, "not closed")
	for _, name := range []string{"", "Local", "../etc", "GMT+1x"} {
		_, err = Zone(name)
		require.ErrorContains(t, err, "unknown time zone", name)
	}
	p, zone := compiled(t, "y", "UTC")
	for _, seconds := range []float64{math.NaN(), math.Inf(-1), 2e14} {
		_, err = p.Format(seconds, zone)
		require.ErrorContains(t, err, "cannot format")
	}
}
