package live

import (
	"context"
	"net"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// openTemporary returns the user's own temporary folder, which is where the counters are too.
func (j *JVM) openTemporary() (*os.Root, error) {
	if j.countersPath == "" {
		return os.OpenRoot(os.TempDir())
	}
	return os.OpenRoot(filepath.Dir(filepath.Dir(j.countersPath)))
}

func (j *JVM) dial(ctx context.Context, tmp *os.Root, name string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "unix", filepath.Join(tmp.Name(), name))
}

func (p *process) stopped() bool {
	const stop = 4 // SSTOP in sys/proc.h
	info, err := unix.SysctlKinfoProc("kern.proc.pid", int(p.handle.Pid))
	return err == nil && info.Proc.P_stat == stop
}

func (p *process) catchesQuit() bool {
	const quit = 1 << (unix.SIGQUIT - 1)
	info, err := unix.SysctlKinfoProc("kern.proc.pid", int(p.handle.Pid))
	return err == nil && info.Proc.P_sigcatch&quit != 0
}
