#import "frame.typ": frame
#show: frame

#text(20pt, weight: "bold")[Official copy of register of title]

Land Registry of Nowhere Vale

Title number #sys.inputs.number

= A: Property Register
The freehold land known as #sys.inputs.land, Larkrise Lane, Nowhere Vale, edged red on the title plan.

= B: Proprietorship Register
Title absolute

1 (14.03.2009) PROPRIETOR: #upper(sys.inputs.owner) of Larkrise Lane, Nowhere Vale.

= C: Charges Register
This register has no entries.
