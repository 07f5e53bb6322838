// The layout arrives as JSON, whose strings Typst never reads as markup.
#let report = json(bytes(sys.inputs.layout))
#let muted = rgb("#5b6470")

#set document(title: report.title)
#set text(9.5pt, lang: "en", region: "gb", ligatures: false)
#set page(
  paper: "a4",
  flipped: true,
  margin: (x: 1.6cm, y: 1.8cm),
  footer: context text(8pt, muted)[#report.title #h(1fr) #counter(page).display("1 of 1", both: true)],
)
#set par(spacing: 0.75em, leading: 0.5em)
#set table(inset: 5pt, stroke: 0.5pt + rgb("#c5cad1"))
#show heading: set block(above: 1.4em, below: 0.7em)

// A long file name may break anywhere, or it would run into the next column.
#show regex("[^\s]{22,}"): word => if word.text.match(regex("^[0-9a-f-]+$")) == none {
  word.text.clusters().map(box).join()
} else { word }

#let styles = (
  plain: words => par(words),
  strong: words => par(strong(words)),
  bullet: words => list(words),
  note: words => par(text(8pt, muted, words)),
  machine: words => par(text(rgb("#1f4e8c"), emph(words))),
  quote: words => pad(left: 6pt, words),
  hash: words => par(text(7pt, font: "DejaVu Sans Mono", words)),
)
#let lines(cell) = for line in cell { styles.at(line.style)(line.text) }

#text(19pt, weight: "bold", report.title)

#for section in report.sections {
  if section.new_page { pagebreak(weak: true) }
  heading(section.heading)
  if section.lines.len() > 0 { block(sticky: section.table != none, lines(section.lines)) }
  let grid = section.table
  if grid != none {
    let names = grid.header.map(name => table.cell(fill: rgb("#eef1f4"), strong(name)))
    table(
      columns: grid.widths.map(width => width * 1%),
      ..if names.len() > 0 { (table.header(..names),) },
      ..for (row, unbroken) in grid.rows.zip(grid.unbroken) {
        row.map(cell => table.cell(breakable: not unbroken, lines(cell)))
      },
    )
  }
}
