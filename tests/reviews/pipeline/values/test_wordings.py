"""Many ways to give a value, and many numbers nearby that mean something else."""

import pytest

from checklists.spec.fields import FieldSpec
from checklists.spec.kinds import DocumentKind
from tests.reviews.pipeline.values.drafting import document, values_in

START = "# Project start date\n"
CREDITING = "# Crediting period\n"
PERMANENCE = "# Permanence period\n"
LEAKAGE = "# Leakage\n"
BUFFER = "# Buffer pools\n"


def cases(*pairs):
    return pytest.mark.parametrize(("text", "expected"), pairs)


@cases(
    (START + "17/03/2021. Sampling followed on 20/11/2021.", ["2021-03-17"]),
    (START + "The first cover crop was drilled on 3rd October 2022.", ["2022-10-03"]),
    (START + "Soil was sampled on 2 May 2021. The project began on 9 June 2021.", ["2021-06-09"]),
    (START + "Sampling took place on 2 May 2021, which is the project start date.", ["2021-05-02"]),
    (START + "Baseline sampling on 14 April 2023 marks the beginning.", ["2023-04-14"]),
    (START + "The project will start on the first of September 2024.", ["2024-09-01"]),
    (START + "Activities commenced on Sept. 5, 2020 and end on Sept. 4, 2030.", ["2020-09-05"]),
    (START + "? Give the date, such as 01/01/2020.\nTo be confirmed.", []),
    (START + "The start date was moved from 1 May 2020 to 1 May 2022.", ["2022-05-01"]),
    (START + "Work on the farm did not get under way until 20 August 2022.", ["2022-08-20"]),
    ("The start date of the project activity is 2019-08-30.", ["2019-08-30"]),
    ("Project commencement: 12-Feb-18", ["2018-02-12"]),
    ("Project start date | 15.07.2022\nDate of issue | 16.04.2025", ["2022-07-15"]),
    ("! Project start date | Version\n1 May 2020 | 2", ["2020-05-01"]),
    ("The project officially started on March 3, 2015.", ["2015-03-03"]),
    ("Project Start Date: 1 June 2008; Project End Date: 31 May 2038", ["2008-06-01"]),
    ("The project start date is 06/12/2010. Printed 11/28/2011.", ["2010-06-12"]),
    ("The project start date is 06/12/2010. Printed 28/11/2011.", ["2010-12-06"]),
    ("# Conditions prior to project initiation\nA fire broke out on 14 May 2005.", []),
    ("Soil sampling start date: 29/01/2024", []),
    ("The crediting period start date is 1 May 2020.", []),
    ("The project start date must be after 1 January 2002.", []),
    ("No forest stood here before the project start date, as a map of 4 May 2009 shows.", []),
    (CREDITING + "01/01/2022 to 31/12/2031.", []),
)
def test_start_date(text, expected):
    assert values_in(text, "project_start_date") == expected


@cases(
    (CREDITING + "15/04/2023 to 14/04/2033.", ["2023-04-15"]),
    (CREDITING + "Ten years from 1 May 2020, ending on 30 April 2030.", ["2020-05-01"]),
    ("The crediting period of ten years starts on 1 May 2020.", ["2020-05-01"]),
    ("Crediting period | 15-July-2022 to 14-July-2042", ["2022-07-15"]),
    ("The crediting period ends on 30 April 2030.", []),
)
def test_first_day_of_crediting(text, expected):
    assert values_in(text, "crediting_start_date") == expected


@cases(
    (CREDITING + "01/01/2022 to 31/12/2031.", [10]),
    (CREDITING + "From 1 March 2021 until 1 March 2028.", [7]),
    (CREDITING + "It begins on 1 March 2021 and will end on 28 February 2026.", [5]),
    (CREDITING + "Start date | 1 March 2021\nEnd date | 28 February 2029", [8]),
    (CREDITING + "Start: 1 March 2021. End: 28 February 2029.", [8]),
    (CREDITING + "Ten years. 01/01/2022 to 31/12/2027.", [10, 6]),
    (CREDITING + "Credits will be claimed for eight years only.", [8]),
    (CREDITING + "A decade, renewable for a further 5 years.", [10]),
    (CREDITING + "The term is 84 months.", [7]),
    (CREDITING + "Thirty years, in six periods of 5 years.", [30]),
    (CREDITING + "The project runs for 29 years and 6 months.", [29.5]),
    (CREDITING + "Twenty (20) years, with monitoring every five years.", [20]),
    (CREDITING + "☐ Seven years, renewable ☒ Ten years, fixed", [10]),
    (CREDITING + "☐ Seven years, renewable ☐ Ten years, fixed", []),
    (CREDITING + "The standard allows 10 years, but we have chosen fifteen years.", [15]),
    (CREDITING + "The crediting period is 7 years, renewable twice for a total of 21 years.", [7]),
    (CREDITING + "January 2022 to December 2031", [10]),
    (CREDITING + "The project will be credited for the first six years.", [6]),
    ("Over the thirty-year crediting period the trees will grow.", [30]),
    ("The crediting period for this reforestation project is 40 years.", [40]),
    ("The project has a 10-year permanence period and a 12-year crediting period.", [12]),
    ("The crediting period is 12 years and the permanence period is 10 years.", [12]),
    ("Crediting period (years) | 25", [25]),
    ("During the crediting period, trees are weeded for 3 years.", []),
    ("Records are kept for two years after the end of the crediting period.", []),
    ("The crediting period must be at least 20 years.", []),
    ("! Year of crediting period | Tonnes\n1 Jan 2023 to 31 Dec 2023 | 5\n2024 | 6", []),
)
def test_crediting_period(text, expected):
    assert values_in(text, "crediting_period_years") == expected


@cases(
    (PERMANENCE + "The rules require a 10-year permanence period. Ours is 2.5 years.", [2.5]),
    (PERMANENCE + "Ten years are required. 01/01/2032 to 31/12/2038.", [7]),
    (PERMANENCE + "The owner will keep the carbon for three years after crediting ends.", [3]),
    (PERMANENCE + "The class asks for ten years; the farmer commits to four years.", [4]),
    (PERMANENCE + "Although 10 years are required, the landowner agreed to only 6 years.", [6]),
    (PERMANENCE + "The permanence period is five years rather than ten years.", [5]),
    (PERMANENCE + "Permanence runs from 1 January 2032 through 31 December 2034.", [3]),
    ("A permanence commitment of 100 years applies.", [100]),
    ("The pool is released at the end of the permanence period (20 years after the start).", []),
)
def test_permanence_period(text, expected):
    assert values_in(text, "permanence_period_years") == expected


@cases(
    (LEAKAGE + "A fall in yield of >10% would count as leakage. Yields fell by 14%.", [14]),
    (LEAKAGE + "Harvests are 22 per cent lower than before the project.", [22]),
    (LEAKAGE + "Wheat output has dropped by a quarter.", [25]),
    (LEAKAGE + "We estimate leakage at 3,5 %.", [3.5]),
    (LEAKAGE + "Yields were only 80% of the five-year average.", [20]),
    (LEAKAGE + "Against the 10% threshold, the recorded reduction is sixteen percent.", [16]),
    (LEAKAGE + "A 13% decline in average yield was recorded.", [13]),
    (LEAKAGE + "Yields have fallen by more than 25%.", [25]),
    (LEAKAGE + "Production shifted elsewhere amounts to 12.5% of baseline output.", [12.5]),
    (LEAKAGE + "Yields should stay within 10% of the average; last year they were down 17%.", [17]),
    (LEAKAGE + "Leakage is 15%, which is above the 10% limit.", [15]),
    (LEAKAGE + "If yields fall by 10%, leakage is deducted.", []),
    (LEAKAGE + "Should yields fall by 10%, leakage is deducted.", []),
    (LEAKAGE + "Yields are to stay within 10% of their average.", []),
    (LEAKAGE + "A yield reduction of more than 10% is treated as leakage.", []),
    (LEAKAGE + "Yields rose by 12%.", []),
    (LEAKAGE + "Wheat yields went from 10 t/ha in 2021 to 8.2 t/ha.", [18]),
    (LEAKAGE + "Yields dropped from 8 to 6 tonnes per hectare.", [25]),
    (LEAKAGE + "Yields went from 8 t/ha to 9 t/ha.", []),
    ("Leakage (%) | 4", [4]),
    ("Leakage | 9.90", []),
)
def test_leakage(text, expected):
    assert values_in(text, "leakage_percentage") == expected


@cases(
    (BUFFER + "Twelve percent of every issuance is set aside.", [12]),
    (BUFFER + "One tenth of the credits will be held back.", [10]),
    (BUFFER + "The class requires 20%. This project will contribute 5%.", [5]),
    (BUFFER + "Although the class requires 20%, we will deposit only 12.5%.", [12.5]),
    (BUFFER + "The project contributes 10% instead of the required 20%.", [10]),
    (BUFFER + "The contribution has been reduced from 20% to 8%.", [8]),
    (BUFFER + "As required, 20% of each issuance goes to the buffer pool.", [20]),
    (BUFFER + "We put 16% in the buffer pool: 8% to the term pool and 8% to the risk pool.", [16]),
    (BUFFER + "10% goes to the term pool and 10% to the reversal pool.", [20]),
    (BUFFER + "• 10% goes to the term pool\n• 5% goes to the reversal pool", [15]),
    (BUFFER + "20% is required, with 10% paid to the term pool and 4% to the risk pool.", [14]),
    (BUFFER + "The buffer is 20% (10% + 10%).", [20]),
    (BUFFER + "The buffer is 20%, split 50% to the term pool and 50% to the risk pool.", [20]),
    (BUFFER + "The buffer is 20%. Then 50% of the pool is released in year ten.", [20]),
    (BUFFER + "The project keeps 85% of its credits and puts 15% in the buffer pool.", [15]),
    (BUFFER + "The buffer is 20%, and the remaining 80% is issued to the farmer.", [20]),
    (BUFFER + "The project will not contribute 20% to the buffer pool.", []),
    (BUFFER + "At least 20% must be set aside.", []),
    ("The overall non-permanence risk rating is 14%.", [14]),
    ("A 17% buffer deduction applies.", [17]),
    ("Buffer contribution (%) | 22", [22]),
    ("Buffer strips cover 3% of the farm.", []),
    ("Fields are buffered by 2 metres, which removes 4% of samples.", []),
    ("The first 50% of the cumulative buffer pool is released in year ten.", []),
)
def test_buffer(text, expected):
    assert values_in(text, "buffer_pool_percentage") == expected


@cases(
    ("The project area covers 1,250.5 hectares.", [1250.5]),
    ("The project area is 1.250,5 ha.", [1250.5]),
    ("The total area of the project is approximately 12 500 ha.", [12500]),
    ("The project covers 100 acres.", [40.4686]),
    ("The project area is 2.5 km².", [250]),
    ("The project area is 203 acres (82.15 ha).", [82.1512, 82.15]),
    ("The project area comprises two hundred and forty hectares.", [240]),
    ("The project protects 31,994 hectares of forest.", [31994]),
    ("The project area is 500 ha, of which 20 ha are woodland.", [500]),
    ("The project area (4,120 ha) lies in a reference region of 90,000 ha.", [4120]),
    ("Gross area (acres) | 250", [101.1714]),
    ("Data unit | ha\nDescription | Project area\nValue applied | 61.5", [61.5]),
    ("Data unit | ha\nDescription | Area burnt\nValue applied | 61.5", []),
    ("# Gross project area\n? Give it in hectares.\n75.2", [75.2]),
    ("# Gross project area\n@ 14 Acre\n@ Project Area: 33.10 (ha)", [33.1]),
    ("Within the project area, 140 ha are kept for birds.", []),
    ("The project area includes 12 ha of ponds.", []),
    ("Total sampled area | 82.05 (ha)", []),
    ("The landfill next door spans 157 ha.", []),
    ("The project area gains 5 tCO2e per ha.", []),
)
def test_area(text, expected):
    assert values_in(text, "area_hectares") == expected


@cases(
    ("Credit Class Version | 1.5.1\nMethodology Version | 1.2.2", ["1.2.2"]),
    ("The project applies version 2.0 of the Grassland Soils methodology.", ["2.0"]),
    ("Methodology: Soil Carbon in Managed Grassland, v1.3", ["1.3"]),
    ("# Methodology\nVM9999 Planting of Trees, Version 1.1, under standard version 4.5.", ["1.1"]),
    ("See methodology section 4.2.", []),
    ("Version of document | 2", []),
)
def test_methodology_version(text, expected):
    assert values_in(text, "methodology_version") == expected


@cases(
    ("The land is wholly owned by the Project Owner, Ada Finch.", ["Ada Finch"]),
    ("The farm is owned by Ada and Tom Finch.", ["Ada Finch", "Tom Finch"]),
    (
        "The land is owned by Ada Finch, Tom Reed and Eve Moss.",
        ["Ada Finch", "Tom Reed", "Eve Moss"],
    ),
    ("The land is owned by Ada Finch, Mill Lane, Oxford.", ["Ada Finch"]),
    ("The project area belongs to J. R. Finch & Sons Ltd.", ["J. R. Finch & Sons Ltd"]),
    ("The area is owned by the Project Owner, A & B Finch.", ["A & B Finch"]),
    ("The area is owned by the Project Owner, R H Finch and Son.", ["R H Finch and Son"]),
    ("The area is owned by the Project Owners, Mr and Mrs Finch.", ["Mr and Mrs Finch"]),
    ("The area is owned by the Landowner, Hill Farms (Kent) Ltd.", ["Hill Farms (Kent) Ltd"]),
    ("The area is owned by the Project Owner, Forest Lodge Farm.", ["Forest Lodge Farm"]),
    ("The area is owned by The Marsh Estate.", ["Marsh Estate"]),
    ("Landowner: Dr. Zoë van der Berg", ["Dr. Zoë van der Berg"]),
    ("Mrs Ada Finch is the sole owner of the holding.", ["Mrs Ada Finch"]),
    ("Hill Farm Partnership holds the freehold of every field.", ["Hill Farm Partnership"]),
    ("The fields are leased from Oak Estates Limited.", ["Oak Estates Limited"]),
    ("Name of landowner | Ada Finch", ["Ada Finch"]),
    (
        "Organisation Name | Hill Farms\nContact Person | Ada Finch\nTitle | Landowner",
        ["Hill Farms", "Ada Finch"],
    ),
    ("# Land steward\nOrganisation Name | N/A\nContact Person | Ada Finch", ["Ada Finch"]),
    ("Organisation Name | Soil Co Ltd\nContact Person | Tom Reed\nTitle | Project Proponent", []),
    ("The Project Area is 100% owned by the Landowner.", []),
    ("The Project is the owner of all results.", []),
    ("Issued credits will be owned by Carbon Traders Ltd.", []),
    ("The land was previously owned by Tom Reed.", []),
    ("The neighbouring farm is owned by Tom Reed.", []),
    ("Landowner: TBC", []),
    (
        "The land is owned by:\n• Ada Finch\n• Reed 1987 Settlement\nOxford is near.",
        ["Ada Finch", "Reed 1987 Settlement"],
    ),
    ("Two fields belong to\n---\nReed Farming Ltd.", ["Reed Farming Ltd"]),
    (
        "! Name | Role | Home\nAda Finch | Landowner | Mill End\nTom Reed | Agent | Bath",
        ["Ada Finch"],
    ),
    ("# Other parties\nContact Person | Ada Finch\nTitle | Owner", ["Ada Finch"]),
    ("# Project proponent\nContact Person | Tom Reed\nTitle | Owner", []),
    ("Name | Ada Finch\nRole | Tenant\nName | Tom Reed\nRole | Auditor", ["Ada Finch"]),
)
def test_declared_owners(text, expected):
    assert values_in(text, "owner_name") == expected


@cases(
    ("# Ownership\nThe land is owned by Ada Finch.", ["owned"]),
    ("# Land tenure\nThe farm is held on a ten-year tenancy.", ["leased"]),
    ("# Ownership\nThe land is not leased.", []),
)
def test_tenure_type(text, expected):
    assert values_in(text, "tenure_type") == expected


@cases(
    ("Project ID | 5533", ["5533"]),
    ("Project Name: 1234Meadow21", ["1234Meadow21"]),
    ("Registered as VCS 1234, and before that as GS5678.", ["VCS 1234", "GS5678"]),
    ("Project: C06-012", ["C06-012"]),
    ("Project ID: 2023", []),
    ("Under VCS 2007.1, title AB123456, EPSG:4326, ISO 14064-2.", []),
)
def test_project_id(text, expected):
    assert values_in(text, "project_id") == expected


@pytest.mark.parametrize(
    ("definition", "text", "expected"),
    [
        (
            {"type": "number", "unit": "cm"},
            "In 2021 the sampling depth was 30cm in 12 fields.",
            [30],
        ),
        ({"type": "number", "unit": "cm"}, "Sampling depth (cm) | 45", [45]),
        ({"type": "number", "labels": ["number of samples"]}, "Number of samples: 25", [25]),
        ({"type": "percentage", "labels": ["MAPE"]}, "MAPE | 4.98 (%)", [4.98]),
        (
            {"type": "date", "labels": ["sampled on"]},
            "Soil was sampled on 3 May 2021.",
            ["2021-05-03"],
        ),
        ({"type": "area", "unit": "acres", "labels": ["woodland"]}, "Woodland: 10 ha", [24.7105]),
        (
            {"type": "name", "labels": ["laboratory"]},
            "The laboratory is Acme Labs Ltd.",
            ["Acme Labs Ltd"],
        ),
        ({"type": "text", "labels": ["soil type"]}, "Soil type | Clay loam", ["Clay loam"]),
        ({"type": "text", "labels": ["soil type"]}, "Soil type: to be confirmed", []),
        (
            {"type": "identifier", "labels": ["holding number"]},
            "Holding number: 29/123/0045",
            ["29/123/0045"],
        ),
    ],
)
def test_a_field_that_an_admin_defines(definition, text, expected):
    assert values_in(text, FieldSpec(name="sampling_depth", **definition)) == expected


def test_a_finished_review_gives_no_values():
    review = document("Crediting period: 10 years", DocumentKind.FINISHED_REVIEW)
    assert values_in(review, "crediting_period_years") == []


def test_a_rulebook_among_the_files_gives_no_values():
    text = "# Methodology\nVersion 3.0\nThis class requires a 20% buffer pool contribution."
    rulebook = document(text, DocumentKind.OTHER)
    assert values_in(rulebook, "buffer_pool_percentage") == []
    assert values_in(rulebook, "methodology_version") == []


@pytest.mark.parametrize(
    ("field", "text", "expected"),
    [
        (
            "project_start_date",
            "The starting date of the project activity is 01/10/2009, when planting began on "
            "21/10/2009.",
            ["2009-10-01"],
        ),
        (
            "project_start_date",
            "# Project start date\n21st of January, 2016. This is the date on which patrols began.",
            ["2016-01-21"],
        ),
        (
            "project_start_date",
            "# Project start date\nAs required by the standard, it is the day of first planting, "
            "14 May 2014.",
            ["2014-05-14"],
        ),
        (
            "project_start_date",
            "# Project start date and crediting period\nProject start date: May 15th, "
            "2011\nCrediting period: May 15th, 2012 – May 14th, 2041",
            ["2011-05-15"],
        ),
        (
            "project_start_date",
            "The project start date and the crediting period start date is 1 July 2012.",
            ["2012-07-01"],
        ),
        (
            "project_start_date",
            "# Duration of the project\nStarting date: 20/12/2007",
            ["2007-12-20"],
        ),
        (
            "project_start_date",
            "# Project start date\nThe start date of the first instance is 18 June 2019.",
            ["2019-06-18"],
        ),
        (
            "project_start_date",
            "# Project start date\nThe project started in June 2019.",
            ["2019-06-01"],
        ),
        (
            "project_start_date",
            "GHG accounting and project start date | 2017/03/16",
            ["2017-03-16"],
        ),
        (
            "crediting_period_years",
            "GHG accounting period | 1 May 2012 – 30 April 2042; 30 years",
            [30],
        ),
        (
            "crediting_period_years",
            "# Project crediting period\nThe project crediting period will be of 40 years, "
            "starting on 1 May 2012 and ending on 30 April 2052.",
            [40],
        ),
        (
            "crediting_period_years",
            "# Project crediting period\nStart date: 15/01/2015\nEnd date: 14/01/2045\nTotal "
            "number of years: 30",
            [30],
        ),
        ("crediting_period_years", "Length of the first crediting period: 7 years, 0 months", [7]),
        (
            "crediting_period_years",
            "# Crediting period\nThe project lifetime is 100 years and the crediting period 30 "
            "years.",
            [30],
        ),
        (
            "crediting_period_years",
            "# Crediting period\nThe baseline is reassessed every 10 years. Credits run for 30 "
            "years.",
            [30],
        ),
        (
            "crediting_period_years",
            "The crediting period for the project is from 2010 to 2039 (30 years).",
            [30],
        ),
        ("crediting_period_years", "Total number of crediting years | 20", [20]),
        (
            "crediting_period_years",
            "# Crediting period\nThe term is 10 years and may be renewed for 5 years.",
            [10],
        ),
        (
            "crediting_period_years",
            "# Crediting period\nThe renewable crediting period of 7 years is chosen.",
            [7],
        ),
        (
            "buffer_pool_percentage",
            "The risk analysis gave a score of 12, so 12% of credits are deposited in the pooled "
            "buffer account.",
            [12],
        ),
        ("buffer_pool_percentage", "Overall risk rating | 15", [15]),
        (
            "buffer_pool_percentage",
            "The risk rating came to 6%, so the minimum buffer of 10% is applied.",
            [10],
        ),
        (
            "buffer_pool_percentage",
            "! Year | Reductions | Buffer (20%)\n2020 | 500 | 100\n2021 | 500 | 100",
            [20],
        ),
        (
            "buffer_pool_percentage",
            "A buffer withholding percentage of 23 % was determined with the risk tool.",
            [23],
        ),
        (
            "buffer_pool_percentage",
            "# Buffer pools\n15% goes to the registry buffer pool, of which 7.5% is for the term "
            "pool.",
            [15],
        ),
        (
            "buffer_pool_percentage",
            "# Risk management\nThe farmer will hold back 5% of each issuance against reversals.",
            [5],
        ),
        (
            "buffer_pool_percentage",
            "# Buffer pools\nThe class requires 20%, but no credits will be set aside.",
            [],
        ),
        (
            "area_hectares",
            "The project activity covers a total area of 14,387 ha in two provinces.",
            [14387],
        ),
        ("area_hectares", "The Project Accounting Area totals 169,741 hectares.", [169741]),
        ("area_hectares", "A total of 2,004 hectares will be planted by the project.", [2004]),
        (
            "area_hectares",
            "# Summary description of the project\nThe aim is to restore 640 hectares of mangrove.",
            [640],
        ),
        (
            "area_hectares",
            "The total project area is 1,200 ha. The eligible project area is 950 ha.",
            [1200],
        ),
        ("area_hectares", "The project area of the first instance is 77.3 ha.", [77.3]),
        (
            "area_hectares",
            "The project area, located in the south of the state, has 35,200 ha.",
            [35200],
        ),
        ("area_hectares", "The project area consists of 12 farms totalling 3,400 ha.", [3400]),
        ("area_hectares", "The project area lies in a national park of 240,000 ha.", []),
        (
            "area_hectares",
            "The farm covers 300 ha, of which 200 ha are entered into the project.",
            [200],
        ),
        ("area_hectares", "The farm covers 300 ha. The project area is 200 ha.", [200]),
        ("area_hectares", "The eligible planting area is 1,862.5 ha.", [1862.5]),
        (
            "area_hectares",
            "The project reforests 403.07 ha, out of an estate of 1,864 ha.",
            [403.07],
        ),
        (
            "project_start_date",
            "The activities began in the field on 1st. of June of 2019.",
            ["2019-06-01"],
        ),
        (
            "crediting_period_years",
            "# Length of the crediting period\n20y-0m, renewable twice",
            [20],
        ),
        (
            "crediting_period_years",
            "# Project period\nBenefits are counted for thirty years.",
            [30],
        ),
        ("crediting_period_years", "Project duration (years) | 65", [65]),
        (
            "crediting_period_years",
            CREDITING + "Start | End | Years\n01-Jan-22 | 31-Dec-29 | 8",
            [8],
        ),
        (
            "crediting_start_date",
            CREDITING + "Start | End | Years\n15-Jan-22 | 14-Jan-30 | 8",
            ["2022-01-15"],
        ),
        (
            "permanence_period_years",
            PERMANENCE + "It lasts 120 months after the close of the ten-year crediting term, "
            "so the total commitment is 20 years.",
            [10],
        ),
        (
            "project_start_date",
            START
            + "13/01/2022 was intended, but the project did not get under way until 14/11/2023.",
            ["2023-11-14"],
        ),
        ("buffer_pool_percentage", "Once the buffer has been taken off, 85% goes to the farm.", []),
        (
            "buffer_pool_percentage",
            BUFFER + "Term Buffer Pool | 10%\nReversal Buffer Pool | 10%",
            [20],
        ),
        (
            "buffer_pool_percentage",
            BUFFER + "Term Pool | 10%\nReversal Pool | 10%\nTotal buffer | 20%",
            [20],
        ),
        (
            "leakage_percentage",
            LEAKAGE + "Resting a third of the arable cut output by about a quarter.",
            [25],
        ),
        ("owner_name", "The land is farmed by Tom Reed under a ten-year tenancy.", ["Tom Reed"]),
        (
            "owner_name",
            "Two fields belong to the family company, Reed Farming Ltd.",
            ["Reed Farming Ltd"],
        ),
        (
            "owner_name",
            "Title | Registered owner | Area\nAB1 | Sir Tom Reed Bt | 4\nAB2 | Trustees of the "
            "Moss Settlement (Eve Moss and Ada Finch) | 5",
            ["Sir Tom Reed Bt", "Trustees of the Moss Settlement", "Eve Moss", "Ada Finch"],
        ),
        ("area_hectares", "The project area covers more than 5,000 ha.", [5000]),
    ],
)
def test_the_wordings_of_other_templates(field, text, expected):
    assert values_in(text, field) == expected


@cases(
    ("The standard calls for ten years. The farmer will commit to seven.", [7]),
    ("The rules ask for ten years, but we can guarantee only 5.", [5]),
    ("Ten years. The owner has committed to 2041.", [10]),
    ("Ten years. We will commit to two more surveys.", [10]),
)
def test_a_unit_is_understood_from_the_figure_before(text, expected):
    assert values_in(PERMANENCE + text, "permanence_period_years") == expected


@cases(
    ("Of every 1,000 credits issued, 150 will be placed in the buffer.", [15]),
    ("We put 120 of every 1,000 credits into the buffer.", [12]),
    ("One credit in five goes to the buffer pool.", [20]),
    ("The buffer takes 1/8 of each issuance.", [12.5]),
    ("Of every 100 credits, 25% go to the buffer.", [25]),
    ("The pool is reviewed one year in five.", []),
    ("It covers a 1 in 100 year flood.", []),
    ("The first deposit was one in 2023.", []),
)
def test_a_share_can_be_a_ratio(text, expected):
    assert values_in(BUFFER + text, "buffer_pool_percentage") == expected


@cases(
    ("7 years, twice renewable (total 21 years).", [7]),
    ("It is 7 years, renewable up to a maximum of 21 years.", [7]),
    ("The total length of the renewable crediting period is 21 years.", [21]),
)
def test_renewals_do_not_lengthen_the_crediting_period(text, expected):
    assert values_in(CREDITING + text, "crediting_period_years") == expected


@cases(
    ("Forest saved in the project area | 1,240 ha", []),
    ("Total land in the project area | 1,240 ha", [1240]),
    ("! Zone | Area (ha)\nReference region | 900\nProject area | 64\nLeakage belt | 30", [64]),
)
def test_an_area_within_the_project_is_not_the_projects(text, expected):
    assert values_in(text, "area_hectares") == expected


@cases(
    ("! Site | MW | Commissioned\nA | 5 | 20 June 2019\nB | 4 | 15 March 2019", ["2019-03-15"]),
    ("The project start date is 22 May 2006. The land was bought in May 2005.", ["2006-05-22"]),
)
def test_other_dates_in_the_section_on_the_start(text, expected):
    assert values_in(START + text, "project_start_date") == expected


@cases(
    ("It was meant to begin on 2 May 2021, but started on 20 March 2022.", ["2022-03-20"]),
    ("2 May 2021 was the planned date.", []),
    ("9 June '21", ["2021-06-09"]),
)
def test_a_planned_start_is_not_the_start(text, expected):
    assert values_in(START + text, "project_start_date") == expected


@cases(
    ("From the beginning of 2021 to the end of 2028.", [8]),
    ("Six annual vintages will be issued.", [6]),
    ("It lasts a dozen years.", [12]),
    ("Its last day is 30 April 2026, and its first was 1 May 2021.", [5]),
    ("It opened on 1 May 2021. The plan was filed on 17 August 2023.", []),
    ("Seven years, renewable twice (21 years in total).", [7]),
    ("The usual ten years were cut to eight at our request.", [8]),
    ("Credits are issued over a 15-year period.", [15]),
)
def test_the_length_of_crediting_in_other_words(text, expected):
    assert values_in(CREDITING + text, "crediting_period_years") == expected


@cases(
    ("The carbon is kept for a further eight years.", [8]),
    ("The owner is bound for four more years.", [4]),
    ("The class requires ten years. The project accepts this.", [10]),
    ("The class requires ten years. The project cannot accept this.", []),
)
def test_permanence_in_other_words(text, expected):
    assert values_in(PERMANENCE + text, "permanence_period_years") == expected


@cases(
    ("Should yields fall by over 10%, a deduction of 15% is made.", []),
    ("Output is down 3%. The class tolerates a drop of 10%.", [3]),
    ("Yields now stand at 88% of the pre-project level.", [12]),
    ("The wheat yield was 6 t/ha, against 8 t/ha before.", [25]),
    ("The wheat yield was 8 t/ha and is now 6 t/ha.", [25]),
    ("Wheat and oats yield 8 t/ha and 6 t/ha.", []),
    ("Yields have halved.", [50]),
    ("Diesel use has fallen by 30%.", []),
)
def test_a_fall_in_yield_in_other_words(text, expected):
    assert values_in(LEAKAGE + text, "leakage_percentage") == expected


@cases(
    ("The farmer keeps 88% of each issuance, and the rest goes to the buffer.", [12]),
    ("Each of the two pools takes 6% of an issuance.", [12]),
    ("The buffer takes 20%, of which 50% is returned in year ten and 50% in year twenty.", [20]),
    ("Of the 500 credits issued each year, 50 go to the buffer.", [10]),
)
def test_a_contribution_that_must_be_worked_out(text, expected):
    assert values_in(BUFFER + text, "buffer_pool_percentage") == expected


@cases(
    ("The project will conserve 4,800 ha of swamp.", [4800]),
    ("Of the ranch's 900 ha, some 650 ha make up the project area.", [650]),
    ("! Stratum | Area (ha)\nPine | 90\nOak | 60\nTotal | 150", [150]),
    ("The project has a reservoir area of 2.3 km2.", []),
)
def test_an_area_in_other_words(text, expected):
    assert values_in(text, "area_hectares") == expected


def test_a_version_that_was_replaced_is_not_the_projects():
    text = "# Methodology\nThe project applies version 2.0, which replaced version 1.4."
    assert values_in(text, "methodology_version") == ["2.0"]
