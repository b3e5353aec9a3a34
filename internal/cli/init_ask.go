package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/learn"
)

// answer returns the recommended answers, or a person's, or nil where there is nobody to ask.
func (f *initFlags) answer(cmd *cobra.Command, lesson *learn.Lesson) (learn.Answers, error) {
	out := cmd.OutOrStdout()
	in, isFile := cmd.InOrStdin().(*os.File)
	if !f.yes && isFile && isTerminal(in) && isTerminal(out) {
		return interview(cmd.Context(), lesson, in, out)
	}
	said := "Recommended"
	var answers learn.Answers
	if f.yes {
		said = "Taken"
		answers = lesson.Recommended()
	}
	for i, q := range lesson.Questions {
		fmt.Fprintf(out, "%s   %s: %s\n", describeQuestion(lesson, i), said, yesOrNo(q.Recommended))
	}
	return answers, nil
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

func interview(ctx context.Context, lesson *learn.Lesson, in io.Reader, out io.Writer) (learn.Answers, error) {
	answers := lesson.Recommended()
	lines := bufio.NewScanner(in)
	for i := 0; i < len(lesson.Questions); {
		q := lesson.Questions[i]
		fmt.Fprintf(out, "%s   Yes or no? [Enter: %s] ", describeQuestion(lesson, i), yesOrNo(q.Recommended))
		line, err := nextLine(ctx, lines)
		if err != nil {
			fmt.Fprintln(out)
			return nil, err
		}
		switch strings.ToLower(strings.TrimSpace(line)) {
		case "":
		case "y", "yes":
			answers.Set(q, true)
		case "n", "no":
			answers.Set(q, false)
		default:
			fmt.Fprintln(out, "   Answer y or n, or press Enter.")
			continue
		}
		i++
	}
	return answers, nil
}

// nextLine does not wait past an interrupt.
func nextLine(ctx context.Context, lines *bufio.Scanner) (string, error) {
	read := make(chan bool, 1)
	go func() { read <- lines.Scan() }()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case ok := <-read:
		if !ok {
			return "", errors.New("the input ended before the questions did, so nothing was written")
		}
		return lines.Text(), nil
	}
}
