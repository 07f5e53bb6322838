#import "frame.typ": frame
#show: frame
#let it = json(bytes(sys.inputs.figures))
#let claim = it.claim

#text(20pt, weight: "bold")[#it.title]

Soil carbon at Hollowbrook Farm, Nowhere Vale

Monitoring period: 1 January #it.year to 31 December #it.year

= 1 Project status
The project is active, and was monitored throughout the period.

#table(
  columns: 2,
  [Project area], [64.00 ha],
  [Sampling date], [14 October #it.year],
  [Number of samples], [#it.samples],
  [Laboratory], [Exemplar Soil Laboratories Ltd],
  [Mean absolute percentage error], [#it.error%],
  [Carbon stock], [#it.stock t],
  ..if claim.len() == 0 { ([Emissions], [#it.emissions tCO2e]) },
)

= 2 Sampling
Each field was divided into strata with an average size of 3.2 ha. In each stratum #it.cores cores were taken and pooled as one sample. The sampling depth was 30 cm. Soil sampling was performed by Placeholder Surveys Ltd, with a 20 mm auger. The position of each soil core was recorded, with a GNSS accuracy of 1.5 m.

= 3 Laboratory analysis
The laboratory is accredited to ISO/IEC 17025. Carbon was analysed by the Dumas method.

= 4 Model training
A neural network was trained on the laboratory results, paired with satellite imagery of each core's position.

= 5 Accuracy
Accuracy was measured by comparing the network's predicted values with the sampled values of all strata.

= 6 Results by field
#block(breakable: false, table(
  columns: 4,
  table.header([*Field*], [*Area (ha)*], [*Modelled stock (t/ha)*], [*Gross stock (t)*]),
  ..it.fields.flatten(),
  [Total], [64.00], [], [#it.stock],
))

#if claim.len() > 0 [
  = 7 Emissions and leakage
  The farm's emissions were estimated by an independent contractor, Notional Audits Ltd, of 1 Example Road, Nowhere Vale. The fall in yield was 4% against the five-year average. Leakage is deducted all the same, as a precaution.

  = 8 Claim
  The larger of the two rounds' errors is taken off the gain.

  #table(
    columns: 2,
    [Net gain in carbon], [#claim.gain t],
    [Net gain in CO2e], [#claim.co2e tCO2e],
    [Emissions], [#it.emissions tCO2e],
    [Leakage], [#claim.leakage tCO2e],
    [Carbon balance], [#claim.balance tCO2e],
    [Credits claimed], [#claim.credits],
    [Buffer credits], [#claim.buffer],
    [Credits to be issued], [#claim.issued],
  )

  = 9 Declarations
  The monitor has had no family or financial tie to the project in the past three years. There was no departure from the methodology.
]
