package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"whyoom/internal/mem"
	"whyoom/internal/words"
)

const leastMemory = 64 << 20

func addMemoryFlag(command *cobra.Command) {
	command.Flags().Func("max-memory", "past `SIZE`, work in temporary files (default 90% of the memory that is free)", func(text string) error {
		size, ok := words.ParseSize(text)
		if !ok || size < leastMemory {
			return fmt.Errorf("give a size of at least %s, such as 512m or 2Gi", words.Bytes(leastMemory))
		}
		mem.SetLimit(size)
		return nil
	})
}
