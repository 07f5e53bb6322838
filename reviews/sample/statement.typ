#import "frame.typ": frame
#show: frame

#if sys.inputs.by == "monitor" [
  #text(20pt, weight: "bold")[Fiduciary statement]

  As the monitor of Hollowbrook Farm, Placeholder Surveys Ltd accepts a fiduciary duty to the project.

  Signed by Imogen Exampleton, director, on 12 January 2026.
] else [
  #text(20pt, weight: "bold")[Verification statement]

  The verifier, Oswin Specimen, is a qualified soil scientist with twelve years of experience in auditing.

  The verifier declares that he has no conflict of interest with Hollowbrook Farm or its monitor.

  Signed by Oswin Specimen on 19 January 2026.
]
