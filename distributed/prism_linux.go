package main

import (
	"fmt"
	"net/netip"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

func init() { confine = rebindToLoopback }

// rebindToLoopback relies on what shutdown does to a listening socket on Linux: it resets the
// connections that are waiting and, if the kernel chose the port, unbinds the socket, which can be bound again.
func rebindToLoopback(port int) error {
	open, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		return err
	}
	for _, file := range open {
		fd, _ := strconv.Atoi(file.Name())
		if loopback := loopbackFor(fd, port); loopback != nil {
			if err := unix.Shutdown(fd, unix.SHUT_RDWR); err != nil {
				return os.NewSyscallError("shutdown", err)
			}
			if err := unix.Bind(fd, loopback); err != nil {
				return os.NewSyscallError("bind", err)
			}
			return os.NewSyscallError("listen", unix.Listen(fd, unix.SOMAXCONN))
		}
	}
	return fmt.Errorf("no socket listens on port %d", port)
}

// loopbackFor returns 127.0.0.1 in the family of a socket that listens on the port, and nil for any other file.
func loopbackFor(fd, port int) unix.Sockaddr {
	if listening, _ := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_ACCEPTCONN); listening != 1 {
		return nil
	}
	loopback := netip.MustParseAddr("127.0.0.1")
	address, _ := unix.Getsockname(fd)
	if a, ok := address.(*unix.SockaddrInet4); ok && a.Port == port {
		return &unix.SockaddrInet4{Port: port, Addr: loopback.As4()}
	}
	if a, ok := address.(*unix.SockaddrInet6); ok && a.Port == port {
		return &unix.SockaddrInet6{Port: port, Addr: loopback.As16()}
	}
	return nil
}
