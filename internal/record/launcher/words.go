package launcher

import (
	"slices"
	"strings"
)

// syntax says how many words follow each of a launcher's options. Most take one.
type syntax struct {
	// none and two list options without their dashes.
	none, two string
	// bundles says that short options may run together, and with a value, as in -it and -n4.
	bundles bool
}

var (
	mpirunSyntax = syntax{
		none: "allow-run-as-root oversubscribe nooversubscribe use-hwthread-cpus report-bindings display-map display-allocation " +
			"tag-output timestamp-output merge-stderr-to-stdout nolocal pernode bynode byslot bycore bind-to-core bind-to-socket " +
			"enable-recovery continuous noprefix xml q quiet v verbose l prepend-rank print-rank-map print-all-exitcodes " +
			"genvall genvnone envall envnone disable-auto-cleanup enable-x disable-x pmi-port ordered-output line-buffer label no-vni",
		two: "mca gmca omca prtemca pmixmca env genv",
	}
	srunSyntax = syntax{bundles: true, none: "l label u unbuffered v verbose Q quiet O overcommit s oversubscribe K kill-on-bad-exit " +
		"k no-kill E preserve-env H hold I immediate X disable-status Z no-allocate exclusive exact overlap contiguous pty " +
		"multi-prog spread-job use-min-nodes bcast compress propagate nice x11 reboot"}
	dockerSyntax = syntax{bundles: true, none: "d detach i interactive t tty P publish-all q quiet rm init privileged read-only " +
		"no-healthcheck oom-kill-disable sig-proxy replace rmi no-hosts env-host http-proxy D debug tls tlsverify remote"}
	apptainerSyntax = syntax{bundles: true, none: "nv nvccli rocm e cleanenv c contain C containall f fakeroot w writable writable-tmpfs " +
		"no-home no-init no-privs no-umask no-eval keep-privs allow-setuid compat u userns n net p pid i ipc uts disable-cache " +
		"sharens unsquash oci d debug q quiet s silent v verbose nocolor"}
)

// operand returns the index of the first word that is no option and no option's value.
func (s syntax) operand(words []string) int {
	at := 0
	for at < len(words) && strings.HasPrefix(words[at], "-") {
		if words[at] == "--" {
			return at + 1
		}
		at += 1 + s.values(words[at])
	}
	return min(at, len(words))
}

func (s syntax) values(option string) int {
	name := strings.TrimLeft(option, "-")
	switch {
	case strings.Contains(name, "=") || among(s.none, name):
		return 0
	case among(s.two, name):
		return 2
	case s.bundles && !strings.HasPrefix(option, "--"):
		// The first letter that takes a value takes the rest of the word, if there is any.
		if at := strings.IndexFunc(name, func(letter rune) bool { return !among(s.none, string(letter)) }); at != len(name)-1 {
			return 0
		}
	}
	return 1
}

func among(list, word string) bool { return slices.Contains(strings.Fields(list), word) }
