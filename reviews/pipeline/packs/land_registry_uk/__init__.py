"""The layout of HM Land Registry's registers and transfers."""
