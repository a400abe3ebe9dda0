package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"whyoom/internal/hprof"
	"whyoom/internal/intake"
)

// checkDestination finds, before any long work, what would keep a file made from the input from being written.
func (s Streams) checkDestination(file, input string) error {
	existing, err := os.Stat(file)
	if err != nil {
		if _, err := os.Stat(filepath.Dir(file)); err != nil {
			return workError{fmt.Errorf("cannot write %s: %w", file, errors.Unwrap(err))}
		}
		return nil
	}
	if existing.IsDir() {
		return fmt.Errorf("-o %s is a folder; give a file's name", file)
	}
	same := false
	if stdin, isFile := s.In.(*os.File); isFile && input == intake.StandardInput {
		info, err := stdin.Stat()
		same = err == nil && os.SameFile(info, existing)
	}
	check := func(name string, _ fs.DirEntry, _ error) error {
		info, err := os.Stat(name)
		same = same || err == nil && os.SameFile(info, existing)
		return nil
	}
	check(input, nil, nil)
	if filepath.WalkDir(input+string(filepath.Separator), check); same {
		return fmt.Errorf("-o %s would overwrite the input", file)
	}
	return refuseDump(file)
}

// refuseDump keeps a slip in -o from replacing a heap dump, which often cannot be made again.
func refuseDump(name string) error {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	var refusal error
	walker := intake.Walker{Failed: func(string, error) {}, Dump: func(_ string, file *hprof.File) error {
		if !file.Dumps[0].Redacted {
			refusal = fmt.Errorf("-o %s would replace a heap dump; remove it first, or name another file", name)
		}
		return nil
	}}
	walker.Walk(name)
	return refusal
}

// writeWhole gives the file its name only once all of it is written. Only its owner may read it, as with a dump.
func writeWhole(name string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() { // a pipe or a device
		return writeFile(name, write)
	}
	file, err := os.CreateTemp(filepath.Dir(name), ".whyoom-*.partial")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	if err := cmp.Or(write(file), file.Close()); err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == file.Name() {
			return fmt.Errorf("cannot write %s: %w", name, failed.Err)
		}
		return err
	}
	return os.Rename(file.Name(), name)
}

var errInterrupted = errors.New("interrupted")

// interruptible returns a context that ends on Ctrl-C or SIGTERM. Under nohup,
// or in a script's background, some signals are meant to be ignored.
func interruptible() (context.Context, context.CancelFunc) {
	signals := slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGHUP}, signal.Ignored)
	return signal.NotifyContext(context.Background(), append(signals, syscall.SIGTERM)...)
}

// interruptibly lets Ctrl-C cancel the work, so that it can clean up. A second one ends the program at once.
func interruptibly(work func(context.Context) error) error {
	ctx, stop := interruptible()
	defer stop()
	context.AfterFunc(ctx, stop)
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return errInterrupted
	}
	return err
}
