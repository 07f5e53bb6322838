// The layout arrives as JSON, whose strings Typst never reads as markup.
#let report = json(bytes(sys.inputs.layout))
#let cover = report.cover
#let logo = bytes(json(bytes(sys.inputs.logo)))
#let (muted, accent, rule) = (rgb("#55615d"), rgb("#0d5f58"), 0.5pt + rgb("#c5cbc7"))
#let shade = rgb("#f1f4f2")
#let logo-within(width, height) = if logo.len() > 0 {
  context {
    let natural = measure(image(logo))
    let fitted = calc.min(width, height * (natural.width / natural.height))
    box(image(logo, width: fitted, alt: cover.team + " logo"))
  }
}

#set document(title: report.title, author: cover.team)
#set text(10pt, lang: "en", region: "gb", ligatures: false)
#set page(
  paper: "a4",
  margin: (x: 1.8cm, top: 2.1cm, bottom: 1.9cm),
  header: context if here().page() > 1 {
    grid(columns: (1fr, auto), align: horizon, text(8pt, muted, cover.team), logo-within(4cm, 0.75cm))
  },
  footer: context if here().page() > 1 {
    set text(8pt, muted)
    grid(columns: (1fr, auto), gutter: 1em, report.title, counter(page).display("1 of 1", both: true))
  },
)
#set par(spacing: 0.8em, leading: 0.5em)
#set list(spacing: 0.7em)
#show heading.where(level: 1): set text(13pt, accent)
#show heading.where(level: 1): set block(above: 1.4em, below: 0.7em)
#show heading.where(level: 2): set text(10.5pt)
#show heading.where(level: 2): set block(above: 1.2em, below: 0.6em)
#show table: set text(9pt)
#show table: set par(spacing: 0.68em, leading: 0.45em)

// A long file name may break anywhere, or it would run into the next column.
#show regex("[^\s]{22,}"): word => if word.text.match(regex("^[0-9a-f-]+$")) == none {
  word.text.clusters().map(box).join()
} else { word }

#let styles = (
  plain: words => par(words),
  strong: words => par(strong(words)),
  good: words => par(text(rgb("#1b6535"), strong(words))),
  bad: words => par(text(rgb("#a8261d"), strong(words))),
  bullet: words => list(words),
  note: words => par(text(8pt, muted, words)),
  machine: words => par(text(rgb("#1f4e8c"), emph(words))),
  quote: words => block(below: 0.5em, inset: (left: 8pt), text(9pt, words)),
  place: words => block(above: 0.5em, inset: (left: 8pt), text(8pt, muted, words)),
  bar: words => par(text(8pt, accent, font: "DejaVu Sans Mono", words)),
  hash: words => par(text(7pt, font: "DejaVu Sans Mono", words)),
)
#let lines(cell) = for line in cell {
  styles.at(line.style)(if line.lead == "" { line.text } else { strong(line.lead) + " " + line.text })
}
// Outside tables, a quote stays on one page with its place.
#let paragraphs(cell) = for line in cell {
  set block(sticky: line.style == "quote")
  lines((line,))
}

// Each row and its notes are one cell of an outer table, so that they stay on one page.
// Nothing in a cell may be sticky: Typst would push a row that is longer than a page off the paper.
#let drawn(data, inset: 5pt) = {
  let columns = data.widths.map(width => width * 1%)
  let across(cells, fill: none) = grid(columns: columns, inset: inset, fill: fill, ..cells)
  let names = data.header.map(name => text(white, strong(name)))
  table(
    columns: 100%,
    inset: 0.25pt, // Half of the rule, which a fill would otherwise cover.
    stroke: rule,
    ..if names.len() > 0 { (table.header(across(names, fill: accent)),) },
    ..for (row, notes, unbroken) in data.rows.zip(data.notes, data.unbroken) {
      let fill = (x, y) => if data.notes.any(each => each.len() > 0) or (names.len() == 0 and x == 0) { shade }
      (table.cell(breakable: not unbroken, {
        block(spacing: 0pt, across(row.map(lines), fill: fill))
        if notes.len() > 0 { block(spacing: 0pt, inset: inset, width: 100%, lines(notes)) }
      }),)
    },
  )
}

#grid(columns: (1fr, auto), gutter: 1em, align: horizon, text(13pt, muted, cover.team), logo-within(6cm, 2.2cm))
#v(2.6cm)
#text(15pt, accent, cover.kind)
#block(above: 1em, below: 1.6em, text(26pt, weight: "bold", cover.subject))
#text(12pt, lines((cover.status,)))
#v(1cm)
#{
  show table: set text(10.5pt)
  drawn(cover.facts, inset: 7pt)
}

#for section in report.sections {
  if section.new_page { pagebreak(weak: true) }
  heading(level: section.level, section.heading)
  if section.table == none { paragraphs(section.lines) } else {
    if section.lines.len() > 0 { block(sticky: true, lines(section.lines)) }
    drawn(section.table)
  }
}
