package text

import (
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"holdup/internal/human"
)

// longestName keeps a row on one line. The JSON report has names whole.
const longestName = 44

// page collects paragraphs. All text passes through human.Plain on its way in.
type page struct {
	out                 strings.Builder
	strong, faint, loud lipgloss.Style
	// blocks has the same content without the layout.
	blocks []Block
	// whole says that the page is a sheet, which cuts neither tables nor names.
	whole bool
}

func newPage(terminal io.Writer) *page {
	style := lipgloss.NewRenderer(terminal).NewStyle()
	return &page{strong: style.Bold(true), faint: style.Faint(true), loud: style.Foreground(lipgloss.Color("3"))}
}

func (p *page) styled(style lipgloss.Style, format string, args ...any) {
	text := human.Plain(fmt.Sprintf(format, args...))
	p.blocks = append(p.blocks, Block{Text: text, Strong: style.GetBold(), Loud: style.GetForeground() == p.loud.GetForeground()})
	p.out.WriteString(style.Render(text) + "\n")
}

func (p *page) line(format string, args ...any) { p.styled(lipgloss.Style{}, format, args...) }

// gap ends a paragraph.
func (p *page) gap() {
	if text := p.out.String(); text != "" && !strings.HasSuffix(text, "\n\n") {
		p.out.WriteString("\n")
	}
}

// table lays out rows under a heading, whose first `numbers` columns are aligned to the right.
func (p *page) table(numbers int, heading []string, rows [][]string) {
	rows = append([][]string{heading}, rows...)
	widths := make([]int, len(heading))
	for _, row := range rows {
		for column := range row {
			row[column] = human.Plain(row[column])
			widths[column] = max(widths[column], lipgloss.Width(row[column]))
		}
	}
	p.blocks = append(p.blocks, Block{Table: rows, Numbers: numbers})
	p.gap()
	for i, row := range rows {
		var line string
		for column, cell := range row {
			padding := strings.Repeat(" ", widths[column]-lipgloss.Width(cell))
			switch {
			case widths[column] == 0:
			case column < numbers:
				line += "  " + padding + cell
			default:
				line += "  " + cell + padding
			}
		}
		if line = strings.TrimRight(line, " "); i == 0 {
			line = p.faint.Render(line)
		}
		p.out.WriteString(line + "\n")
	}
}

// short keeps the end of a long name, which is its most telling part.
func short(name string) string { return shortTo(name, longestName) }

func shortTo(name string, longest int) string {
	if runes := []rune(name); len(runes) > longest {
		return "…" + string(runes[len(runes)-longest+1:])
	}
	return name
}

// paragraph writes text that may be long, in lines that fit a terminal and start with an indent.
func (p *page) paragraph(indent, text string) {
	const width = 100
	text = human.Plain(text)
	p.blocks = append(p.blocks, Block{Text: text})
	line := ""
	for word := range strings.FieldsSeq(text) {
		if line != "" && len(indent)+lipgloss.Width(line+word) >= width {
			p.out.WriteString(indent + line[1:] + "\n")
			line = ""
		}
		line += " " + word
	}
	if line != "" {
		p.out.WriteString(indent + line[1:] + "\n")
	}
}
