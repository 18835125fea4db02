package api

import (
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// The environment variables that concern access.
const (
	// TokenVariable overrides the random token, in a correlator and in its clients.
	TokenVariable = "WEIR_TOKEN"
	// CAVariable names a PEM file of the authorities that a client trusts, in place of the system's.
	CAVariable = "WEIR_CA_FILE"
)

// AccessFiles are what a correlator leaves for the clients of its own user and machine.
type AccessFiles struct {
	Token string
	// Certificate exists if the correlator serves TLS, and holds its certificate in DER form.
	Certificate string
}

// AccessFilesFor returns the paths for a port. They depend on the home folder and not on a login session, so
// that a service, a cron job and a shell agree on them.
func AccessFilesFor(port int) (AccessFiles, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return AccessFiles{}, err
	}
	stem := filepath.Join(cache, "weir", strconv.Itoa(port))
	return AccessFiles{Token: stem + ".token", Certificate: stem + ".der"}, nil
}

// IsLoopback reports whether a host, without a port, is this machine whatever a name server says.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}

// Pinned returns a host as it is to be bound or dialled. "localhost" is always the IPv4 address: another user
// could be listening on the same port of the IPv6 one.
func Pinned(host string) string {
	if host == "" || strings.EqualFold(host, "localhost") {
		return "127.0.0.1"
	}
	return strings.Trim(host, "[]")
}
