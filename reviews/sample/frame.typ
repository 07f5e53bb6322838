// The look of every sample document, with the mark that says it is invented.
#let frame(body) = {
  set document(date: none)
  set page(
    paper: "a4",
    margin: 2.4cm,
    header: text(8pt, fill: gray)[Invented sample. No such farm or people exist.],
    numbering: "1",
  )
  set text(11pt, hyphenate: false, ligatures: false)
  set par(spacing: 1.3em)
  set table(inset: 7pt, stroke: 0.5pt + gray)
  show heading: set block(above: 1.6em, below: 1em)
  body
}
