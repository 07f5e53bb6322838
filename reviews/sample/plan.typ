#import "frame.typ": frame
#show: frame
#set heading(numbering: "1.1")
#let guide(words) = block(text(style: "italic", fill: rgb("#666666"), words))

#v(4cm)
#text(28pt, weight: "bold")[Project Plan]

#text(16pt)[Soil carbon on arable land]
#v(1cm)
#table(
  columns: (4.5cm, 1fr),
  [Project name], [Larkrise Meadows],
  [Project ID], [C06-901],
  [Project proponent], [Example Soils Ltd],
  [Location], [Nowhere Vale, England],
)
#pagebreak()
#outline()
#pagebreak()

= The project

== Methodology and credit class
#guide[Name the methodology and the credit class, and give the version of each.]
The project follows the soil organic carbon methodology, version 1.2.2, under the credit class for
managed crop and grassland systems.

== Project location
#guide[Describe where the land lies, and attach its boundary as a GIS file.]
The project area is 64.0 hectares, in four adjoining fields. The attached boundary file and map
show the fields that can earn credits. The farmyard, the track and the pond are excluded.

== Land tenure
#guide[State who holds the land, and attach the titles or leases.]
The land is owned by Margaret Exampleton, who holds the freehold and farms it herself. Copies of
both registered titles are attached.

== Project ownership
#guide[Explain who will own the credits.]
All credits will be issued to the landowner, who keeps nine tenths of them. The remaining tenth is
transferred to the proponent under a signed agreement.

== Project start date
#guide[Give the day on which the new practices began.]
The project start date is 1 October 2024, when the first cover crop was drilled.

== Crediting period
#guide[Give the first and last day of crediting.]
The crediting period is 10 years, from 1 October 2024 to 30 September 2034.

== Ecosystem type
#guide[Classify the ecosystem, and describe its vegetation, soil and climate.]
The land is temperate cropland on clay loam over limestone, bounded by hawthorn hedges. The climate
is mild and damp, with about 680 mm of rain a year.

== Prior land use
#guide[Show how the land was used in the ten years before the start.]
All four fields have been in an arable rotation since before 2010. No woodland, wetland or natural
grassland was cleared in that time. The dated map and the cropping records are attached.

#pagebreak()
= Carbon accounting

== Project boundary
#guide[List the sources, sinks and reservoirs that are counted.]
The project counts soil organic carbon to a depth of 30 cm as its reservoir. Its sources are nitrous
oxide from fertiliser and carbon dioxide from fuel.

== Additionality
#guide[Show that the practices would not have happened anyway.]
Cover crops and direct drilling are new to this farm, and are not required by law. They are used on
few farms in the district, and credit income pays for the drill, so the project is additional.

== Leakage
#guide[Estimate any fall in yield. Above 10%, credits are reduced.]
Leakage is estimated at 3% of the baseline yield.

== Permanence period
#guide[State for how long the carbon will be kept in the soil.]
The landowner commits to a permanence period of 10 years after crediting ends.

== Buffer pool
#guide[State the share of each issuance that is held against reversals.]
The farm will put 15% of every issuance into the buffer pool.

== Monitoring plan
#guide[Say what is measured, how, how often and by whom.]
The proponent takes soil cores at forty fixed points every autumn. An accredited laboratory measures
organic carbon by dry combustion, and the results go into a yearly monitoring report.

== Deviations
#guide[Declare any departure from the methodology.]
One deviation is requested: bulk density is measured every second year, not every year. The lower
of two results is used, so that the estimate stays conservative.

#pagebreak()
= Law and safeguards

== Compliance with laws
#guide[Attest that the project keeps to the law.]
The proponent attests that the project complies with all laws and regulations that apply, including
the rules on nitrates, hedgerows and water.

== Registration with other registries
#guide[Disclose any other listing, past or planned.]
The project has never been registered with another registry or crediting programme, and no such
listing is planned.

== No net harm
#guide[Name each risk to people or nature, and what is done about it.]
Two risks were identified with the parish council. Spray may drift when cover crops are ended, so
they are rolled instead. Autumn traffic may muddy the footpath, so machines use the farm track.

== Local stakeholder consultation
#guide[Describe who was consulted before the start, and what they said.]
To be provided.

== Environmental impact
#guide[Summarise any assessment of environmental impact.]
An ecologist assessed the environmental impact in August 2024. She expects less soil erosion and more
winter food for birds, and found the pond unaffected.

== Public comment
#guide[Summarise any public comments, and the replies.]
The plan was open for public comment for thirty days in July 2024. Two comments asked about the
footpath, and both were answered in writing.
