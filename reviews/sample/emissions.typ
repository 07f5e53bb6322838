#import "frame.typ": frame
#show: frame

#text(20pt, weight: "bold")[Greenhouse gas emissions report]

Hollowbrook Farm, for the year to 30 September 2025. Prepared by Notional Audits Ltd.

= Summary
#table(
  columns: 2,
  [Total emissions], [#sys.inputs.total tCO2e],
  [Offset by hedges], [9.10 tCO2e],
)

The total covers fuel, fertiliser and livestock, in scopes 1, 2 and 3. Offsets are not taken off it.
