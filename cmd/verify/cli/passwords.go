package cli

import (
	"errors"
	"strconv"
	"strings"

	"example.com/embedverify/generators/stores"
)

// withoutPasswords rewrites an error that quotes a connection string, as
// one does when the string was given to the wrong flag, or to no command.
func withoutPasswords(err error, args []string) error {
	if err == nil {
		return nil
	}
	message := err.Error()
	for _, arg := range args {
		if _, value, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(arg, "--") {
			arg = value
		}
		if name := stores.Name(arg); name != arg {
			message = strings.NewReplacer(strconv.Quote(arg), strconv.Quote(name), arg, name).Replace(message)
		}
	}
	if message == err.Error() {
		return err
	}
	return errors.New(message)
}
