package live

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

func (j *JVM) openTemporary() (*os.Root, error) { return j.OpenFolder("/tmp") }

// dial connects to a socket in the JVM's /tmp, and makes sure that the JVM is what listens:
// two containers can share that folder and have the same process ID.
func (j *JVM) dial(ctx context.Context, tmp *os.Root, name string) (net.Conn, error) {
	folder, err := tmp.Open(".")
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	// A link, which the container could point at any socket of the host's, is not followed.
	socket, err := unix.Openat(int(folder.Fd()), name, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(socket)

	var conn net.Conn
	if asErr := j.asItsUser(func() {
		conn, err = new(net.Dialer).DialContext(ctx, "unix", fmt.Sprint("/proc/self/fd/", socket))
	}); asErr != nil || err != nil {
		return nil, errors.Join(asErr, err)
	}
	if listener := peerOf(conn.(*net.UnixConn)); listener != j.PID {
		conn.Close()
		return nil, fmt.Errorf("its socket /tmp/%s is another process's", name)
	}
	return conn, nil
}

func peerOf(conn *net.UnixConn) (pid int) {
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { // a failure leaves 0, which is nobody's
			if peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED); err == nil {
				pid = int(peer.Pid)
			}
		})
	}
	return pid
}

// asItsUser runs do on a thread that has the JVM's user and group, since JDK 8 turns even root
// away, and root is nobody in a user namespace. The rest of whyoom stays who it is.
func (j *JVM) asItsUser(do func()) (err error) {
	if os.Geteuid() == j.uid && os.Getegid() == j.gid {
		do()
		return nil
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread() // and never unlocked, so that the thread ends with the goroutine
		const unchanged = ^uintptr(0)
		for _, call := range [][2]uintptr{{unix.SYS_SETRESGID, uintptr(j.gid)}, {unix.SYS_SETRESUID, uintptr(j.uid)}} {
			if _, _, errno := syscall.RawSyscall(call[0], unchanged, call[1], unchanged); errno != 0 {
				err = fmt.Errorf("it runs as user %d and group %d, which whyoom cannot become: %w", j.uid, j.gid, errno)
				return
			}
		}
		do()
	}()
	<-done
	return err
}
