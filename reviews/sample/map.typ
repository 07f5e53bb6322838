#import "frame.typ": frame
#show: frame

#text(20pt, weight: "bold")[Land cover map]

Larkrise Meadows, from aerial imagery of 2012, 2018 and 2024. All four fields are cropland in each year.

#let field(name, fill) = rect(width: 100%, height: 6cm, fill: rgb(fill), align(center + horizon, name))
#grid(
  columns: (1fr, 1fr),
  gutter: 5pt,
  field("Long Acre", "#e6dcae"), field("Mill Field", "#d9e2b4"),
  field("Pond Close", "#d9e2b4"), field("Top Piece", "#e6dcae"),
)

Legend: cropland in yellow and green, hedges in white. Scale 1:5,000. North is up.
