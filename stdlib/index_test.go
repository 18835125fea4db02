package stdlib

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheIndexIsTrue(t *testing.T) {
	entries, err := sources.ReadDir("epl")
	require.NoError(t, err)
	pkg, declaration := regexp.MustCompile(`^package (.*);`), regexp.MustCompile(`(?m)^(?:event|monitor) (\w+)`)
	var declared []string
	for _, entry := range entries {
		text, err := sources.ReadFile("epl/" + entry.Name())
		require.NoError(t, err)
		for _, match := range declaration.FindAllSubmatch(text, -1) {
			full := string(pkg.FindSubmatch(text)[1]) + "." + string(match[1])
			declared = append(declared, full)
			name, source, _ := File(full)
			assert.Equal(t, entry.Name(), name, full)
			assert.Equal(t, text, source, full)
		}
	}
	assert.ElementsMatch(t, declared, Names())
	_, _, ok := File("com.apama.json.Other")
	assert.False(t, ok)
}

func TestVendorFiles(t *testing.T) {
	for vendor, ours := range vendorFiles {
		names, ok := VendorFile(vendor)
		assert.True(t, ok, vendor)
		assert.Equal(t, ours == "", len(names) == 0, vendor)
	}
	names, _ := VendorFile(`C:\Apama\monitors\data_storage\MemoryStore.mon`)
	assert.Contains(t, names, "com.apama.memorystore.Row")
	_, ok := VendorFile("monitors/CorrelatorJMSEvents.mon")
	assert.False(t, ok)
}
