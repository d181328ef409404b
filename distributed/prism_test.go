//go:build linux

package main

import (
	"net"
	"net/netip"
	"os"
	"strconv"
	"testing"

	"golang.org/x/sys/unix"
)

// listeners returns the addresses on which this process accepts TCP connections.
func listeners() (addresses []netip.AddrPort) {
	open, _ := os.ReadDir("/proc/self/fd")
	for _, file := range open {
		fd, _ := strconv.Atoi(file.Name())
		if listening, _ := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_ACCEPTCONN); listening != 1 {
			continue
		}
		switch a, _ := unix.Getsockname(fd); a := a.(type) {
		case *unix.SockaddrInet4:
			addresses = append(addresses, netip.AddrPortFrom(netip.AddrFrom4(a.Addr), uint16(a.Port)))
		case *unix.SockaddrInet6:
			addresses = append(addresses, netip.AddrPortFrom(netip.AddrFrom16(a.Addr).Unmap(), uint16(a.Port)))
		}
	}
	return addresses
}

func TestDuringAJobNothingListensButOnLoopback(t *testing.T) {
	f := files{}
	f.addNumPy("part", sound(100), 2)
	b := newBucket(t, f)
	var during []netip.AddrPort
	b.before = func(name string, _ bool) error {
		if name == b.root+"part-01.npy" {
			during = listeners()
		}
		return nil
	}
	if got := newTrial(t.TempDir()).try(t, "data "+b.root+"part-*.npy --only health/finite"); got.Status != 0 {
		t.Fatal(got.Stderr)
	}
	if len(during) < 2 {
		t.Errorf("got %v, want the job server and the pool of workers", during)
	}
	for _, a := range during {
		if !a.Addr().IsLoopback() {
			t.Errorf("listening on %v", a)
		}
	}
}

func TestAConnectionFromBeforeTheMoveIsNeverServed(t *testing.T) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer l.Close()
	early, err := net.Dial("tcp", l.Addr().String())
	must(t, err)
	defer early.Close()

	must(t, rebindToLoopback(l.Addr().(*net.TCPAddr).Port))
	late, err := net.Dial("tcp", l.Addr().String())
	must(t, err)
	defer late.Close()
	first, err := l.Accept()
	must(t, err)
	defer first.Close()
	if got, want := first.RemoteAddr().String(), late.LocalAddr().String(); got != want {
		t.Errorf("accepted %s, want %s", got, want)
	}
}
