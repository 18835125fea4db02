package config

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/weir-epl/weir/internal/sources"
)

// Secret says where a password or token is kept. The configuration never holds one itself.
type Secret struct {
	File string `yaml:"file"`
	Env  string `yaml:"env"`
}

func (s *Secret) check() error {
	if (s.File == "") == (s.Env == "") {
		return errors.New("give either file or env")
	}
	return nil
}

// Read returns the secret as it is now, without a file's last line ending. The zero Secret is empty.
func (s Secret) Read() (string, error) {
	if s.File != "" {
		text, err := readText(s.File)
		return strings.TrimRight(string(text), "\r\n"), err
	}
	text := os.Getenv(s.Env)
	if text == "" && s.Env != "" {
		return "", fmt.Errorf("the environment variable %s is not set", s.Env)
	}
	return text, nil
}

// ClientTLS names PEM files: the authorities to trust in place of the system's, and the client's own certificate.
type ClientTLS struct {
	CAFile          string `yaml:"caFile"`
	CertificateFile string `yaml:"certificateFile"`
	KeyFile         string `yaml:"keyFile"`
}

func (c *ClientTLS) check() error {
	if (c.CertificateFile == "") != (c.KeyFile == "") {
		return errors.New("certificateFile and keyFile go together")
	}
	return nil
}

// Load reads the files as they are now.
func (c ClientTLS) Load() (*tls.Config, error) {
	loaded := &tls.Config{}
	if c.CAFile != "" {
		pem, err := os.ReadFile(c.CAFile)
		if err != nil {
			return nil, sources.FileError("read", c.CAFile, err)
		}
		if loaded.RootCAs = x509.NewCertPool(); !loaded.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no certificate in PEM form", c.CAFile)
		}
	}
	if c.CertificateFile != "" {
		pair, err := tls.LoadX509KeyPair(c.CertificateFile, c.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("cannot load the TLS certificate %s and key %s: %w", c.CertificateFile, c.KeyFile, err)
		}
		loaded.Certificates = []tls.Certificate{pair}
	}
	return loaded, nil
}

// Credentials are what a Broker's settings refer to.
type Credentials struct {
	Password, Token string
	TLS             *tls.Config
}

// Credentials reads the secrets and certificates as they are now.
func (b *Broker) Credentials() (c Credentials, err error) {
	if c.Password, err = b.Password.Read(); err != nil {
		return c, err
	}
	if c.Token, err = b.Token.Read(); err != nil {
		return c, err
	}
	c.TLS, err = b.TLS.Load()
	return c, err
}
