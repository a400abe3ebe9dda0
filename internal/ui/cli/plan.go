package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v4/mem"
	"github.com/spf13/cobra"

	"whyoom/internal/jvm/plan"
	"whyoom/internal/jvm/sizing"
	"whyoom/internal/ui/report"
	"whyoom/internal/ui/setting"
)

// A planner holds the flags of `plan`, which override what its inputs say.
type planner struct {
	*inputReader
	given     plan.Request
	container string
}

func newPlan(streams Streams) *cobra.Command {
	command := &cobra.Command{
		Use:   "plan [MANIFEST|EVIDENCE...] [-- JVM_FLAGS]",
		Short: "See how a JVM's areas add up against a memory limit, and get flags that fit",
		Long: "Works out each area's size as the JVM would, what fails first, which flags do harm, and a set of\n" +
			"flags that fits. It takes JVM flags, Kubernetes manifests, Compose files or the evidence of an\n" +
			"incident, and needs no JDK. With files, the flags after -- are added to those that the files give.",
		Example: "  whyoom plan --jdk 21 --memory 2Gi --cpus 2 -- -Xmx1800m\n" +
			"  whyoom plan deployment.yaml\n  whyoom plan incident/ -- -Xmx3g",
	}
	out := newOutput(command, streams)
	p := &planner{inputReader: newInputReader(command, streams).withEncoding(command)}
	p.addFlags(command)
	exitCode := command.Flags().Bool("exit-code", false,
		"exit with status 3 if a JVM would not start, or would fail before its heap is full")
	command.RunE = func(command *cobra.Command, args []string) error {
		paths, passed := splitAtDash(command, args)
		if p.container != "" && len(paths) == 0 {
			return errors.New("--container chooses within a manifest, and none is given")
		}
		flags, err := modelledFlags(passed)
		if err := cmp.Or(err, p.given.Load.Check(), out.prepare(paths...)); err != nil {
			return err
		}
		plans, err := p.plans(command.Context(), paths, flags)
		if err := cmp.Or(err, out.prepare(p.optionsFiles...)); err != nil {
			return err
		}
		if err := out.write(report.Plan(plans[0], plans[1:]...)); err != nil {
			return err
		}
		if *exitCode && slices.ContainsFunc(plans, plan.Plan.Alarming) {
			return exitStatus(statusFailure)
		}
		return nil
	}
	return command
}

func (p *planner) addFlags(command *cobra.Command) {
	flags := command.Flags()
	jdkHelp := fmt.Sprintf("plan for JDK `N`, %d or later (default from the files, or %d)",
		sizing.OldestJDK, sizing.DefaultJDK)
	flags.Func("jdk", jdkHelp, modelledJDKInto(&p.given.JDK))
	flags.Func("cpus", "the container's CPUs, as a `NUMBER` such as 2, 1.5 or 500m", cpusInto(&p.given.CPUs))
	flags.Func("memory",
		"the container's limit, as a `SIZE` such as 512m or 2Gi (default from the files, or this machine's memory)",
		into(&p.given.Memory, setting.Memory))
	flags.Func("host-memory", "the `SIZE` of the host's memory, for a JVM that does not see its container",
		into(&p.given.HostMemory, setting.Memory))
	addLoadFlags(command, &p.given.Load)
	flags.Func("metaspace", "the `SIZE` of the Metaspace in use (default from the classes)",
		into(&p.given.Load.Metaspace, setting.Buffers))
	flags.Func("code", "the `SIZE` of the compiled code (default from the classes)",
		into(&p.given.Load.Code, setting.Buffers))
	flags.StringVar(&p.container, "container", "",
		"plan only for the container or workload of this `NAME` in a manifest")
	p.given.Env = map[string]string{}
	flags.Func("env", "set a variable such as JAVA_TOOL_OPTIONS, as `NAME=VALUE`", func(text string) error {
		name, value, ok := strings.Cut(text, "=")
		if !ok {
			return errors.New("write NAME=VALUE")
		}
		p.given.Env[name] = value
		return nil
	})
}

func (p *planner) plans(ctx context.Context, paths, flags []string) (plans []plan.Plan, err error) {
	requests := []plan.Request{{}}
	if len(paths) == 0 {
		requests[0], err = p.here(flags)
	} else {
		p.given.Tried = flags
		requests, err = p.read(ctx, paths)
	}
	if err != nil {
		return nil, err
	}
	for _, request := range requests {
		request = p.overlay(request).Completed()
		made, err := withOptionsFiles(p.inputReader, &request.Files, func() (plan.Plan, error) {
			return plan.Make(request)
		})
		if err != nil {
			return nil, workError{err}
		}
		plans = append(plans, made)
	}
	return plans, nil
}

// here is the JVM that these flags would start from this shell.
func (p *planner) here(flags []string) (plan.Request, error) {
	request := plan.Request{Launch: sizing.Launch{Args: flags, Env: map[string]string{}}}
	for _, name := range sizing.Variables {
		request.Env[string(name)] = os.Getenv(string(name))
	}
	if p.given.Memory == 0 {
		machine, err := mem.VirtualMemory()
		if err != nil {
			return request, fmt.Errorf("give --memory: %w", err)
		}
		request.Memory = machine.Total
		request.CPUs = runtime.NumCPU()
		request.Assumed = []string{"The JVM has this machine to itself; --memory and --cpus describe a container."}
	}
	return request, nil
}

func (p *planner) overlay(r plan.Request) plan.Request {
	given := p.given
	r.JDK = cmp.Or(given.JDK, r.JDK)
	r.CPUs = cmp.Or(given.CPUs, r.CPUs)
	r.Memory = cmp.Or(given.Memory, r.Memory)
	if given.Memory > 0 {
		r.Pod = nil // its limit has been replaced
	}
	r.HostMemory = cmp.Or(given.HostMemory, r.HostMemory)
	r.Tried = given.Tried
	r.Load = given.Load.Over(r.Load)
	env := map[string]string{}
	maps.Copy(env, r.Env)
	maps.Copy(env, given.Env)
	r.Env = env
	return r
}
