package postgres

import (
	"cmp"
	"errors"
	"net"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// scheme matches libpq's two, and the forms that SQLAlchemy and JDBC give them.
var scheme = regexp.MustCompile(`(?i)^(jdbc:)?postgres(ql)?(\+\w+)?://`)

// keywords matches a connection string of the form "host=db user=app". A folder may well be called
// host=a or user=7, so it asks for one of three telling keys, or for two of the others.
var keywords = regexp.MustCompile(`(?is)(^|[\s;])(dbname|service|password)\s*=|(^|\s)(host|port|user)\s*=.*\s(host|port|user|sslmode)\s*=`)

// allowed lists the parameters that pgx knows, or rightly hands to the server. Any
// other would go there too, and its refusal quotes it: it may be the end of a password.
const allowed = `host port dbname user password passfile service connect_timeout options client_encoding application_name
	target_session_attrs channel_binding require_auth krbsrvname min_protocol_version max_protocol_version
	ssl sslmode sslcert sslcertmode sslkey sslpassword sslrootcert sslsni sslnegotiation`

// ignored lists those of libpq that only tune its connection. Go keeps a connection alive by itself.
const ignored = `keepalives keepalives_idle keepalives_interval keepalives_count tcp_user_timeout
	fallback_application_name sslcompression load_balance_hosts gssencmode`

// IsAddress reports whether s is meant for a connection string, be it well formed or not.
func IsAddress(s string) bool { return scheme.MatchString(s) || keywords.MatchString(s) }

// errMalformed quotes nothing: in a string that does not parse, any part may be the password.
var errMalformed = errors.New("the PostgreSQL connection string, or a PG* variable, is malformed, and is not shown since it may hold a password; " +
	"write postgres://user@host:5432/database?sslmode=require with libpq's parameters only, percent-encode any of @ : / ? & = in a value, and give the password in PGPASSWORD")

// An Address says how to reach a database.
type Address struct{ config *pgx.ConnConfig }

// ParseAddress reads a connection string. What it leaves out is taken from the
// PG* variables, the service file and the password file, as libpq would.
func ParseAddress(s string) (Address, error) {
	if prefix := scheme.FindString(s); prefix != "" {
		rest := s[len(prefix):]
		// In user:12/34@host, or user:p@ss@host, parts of the password would pass for a host, port or database.
		if at := strings.LastIndexByte(rest, '@'); at >= 0 && strings.ContainsAny(rest[:at], "@/?") {
			return Address{}, errMalformed
		}
		s = "postgres://" + rest
	}
	config, err := pgx.ParseConfigWithOptions(s, pgx.ParseConfigOptions{ParseConfigOptions: pgconn.ParseConfigOptions{
		ConnStringAllowedKeys: strings.Fields(allowed + " " + ignored),
	}})
	if err != nil || misplaced(&config.Config) {
		return Address{}, errMalformed
	}
	if config.RuntimeParams["gssencmode"] == "require" {
		return Address{}, errors.New("gssencmode=require is not supported; encrypt with sslmode")
	}
	for key := range strings.FieldsSeq(ignored) {
		delete(config.RuntimeParams, key)
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, 30*time.Second)
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "embedverify")
	config.DefaultQueryExecMode = pgx.QueryExecModeExec // no named statement, which a pooler might lose
	return Address{config}, nil
}

// misplaced reports whether a field that messages show has swallowed another,
// as in "user= password=x" or "host=db;password=x".
func misplaced(c *pgconn.Config) bool {
	hosts := []string{c.Host}
	for _, fallback := range c.Fallbacks {
		hosts = append(hosts, fallback.Host)
	}
	for _, host := range hosts {
		isName := !strings.HasPrefix(host, "/") && net.ParseIP(host) == nil
		if strings.ContainsAny(host, "=;") || isName && strings.ContainsAny(host, ":@ ") {
			return true
		}
	}
	return strings.ContainsAny(c.User+c.Database, "=;:")
}

// String names the server and the database. It is made of those fields alone, never of the string that was given.
func (a Address) String() string {
	if strings.HasPrefix(a.config.Host, "/") {
		return "postgres:///" + a.config.Database
	}
	return "postgres://" + net.JoinHostPort(a.config.Host, strconv.Itoa(int(a.config.Port))) + "/" + a.config.Database
}

// withoutPassword is for an error that may repeat what a server or a proxy said.
func (a Address) withoutPassword(err error) error {
	if a.config.Password == "" || !strings.Contains(err.Error(), a.config.Password) {
		return err
	}
	return errors.New(strings.ReplaceAll(err.Error(), a.config.Password, "…"))
}
